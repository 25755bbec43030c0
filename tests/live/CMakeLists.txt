druse_tests(live DEPENDS druse::druse druse_allocation_counter)
