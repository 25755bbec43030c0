druse_tests(edit DEPENDS druse_svg druse_renderer druse_allocation_counter)
target_sources(edit_tests PRIVATE ../svg/loaded.cc ../renderer/rig.cc)
