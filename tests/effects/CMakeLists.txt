druse_tests(effects DEPENDS druse_effects druse::druse druse_allocation_counter)
if(DRUSE_WITH_WEBGPU)
  target_sources(effects_tests PRIVATE ../cpu_filter/primitives_test.cc)
endif()
