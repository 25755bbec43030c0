druse_tests(animation DEPENDS druse_svg DRAWING drawing_test.cc)
target_sources(animation_tests PRIVATE ../svg/loaded.cc)
