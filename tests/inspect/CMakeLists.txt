druse_tests(inspect DEPENDS druse_inspect)
