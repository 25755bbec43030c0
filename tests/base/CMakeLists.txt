druse_tests(base DEPENDS druse_base)
