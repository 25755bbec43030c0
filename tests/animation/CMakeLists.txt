druse_tests(animation DEPENDS druse_svg druse_render)
target_sources(animation_tests PRIVATE ../svg/loaded.cc)
