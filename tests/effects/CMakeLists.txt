druse_tests(effects DEPENDS druse_effects druse::druse druse_allocation_counter)
