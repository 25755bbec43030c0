druse_tests(edit DEPENDS druse_svg druse_render druse_allocation_counter)
target_sources(edit_tests PRIVATE ../render/rig.cc)
