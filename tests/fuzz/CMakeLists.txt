druse_tests(fuzz DEPENDS druse_fuzz_targets druse_base)
