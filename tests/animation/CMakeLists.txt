druse_tests(animation DEPENDS druse_svg druse_renderer)
target_sources(animation_tests PRIVATE ../svg/loaded.cc)
