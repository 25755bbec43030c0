druse_tests(edit DEPENDS druse_svg druse_allocation_counter
            DRAWING cost_test.cc random_edits_test.cc ../renderer/rig.cc)
target_sources(edit_tests PRIVATE ../svg/loaded.cc)
