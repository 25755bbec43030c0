druse_tests(effects DEPENDS druse_effects druse_cpu_filter druse::druse druse_allocation_counter)
target_sources(effects_tests PRIVATE ../cpu_filter/primitives_test.cc)
