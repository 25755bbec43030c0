druse_tests(event_loop DEPENDS druse_renderer ${CMAKE_DL_LIBS})
target_sources(event_loop_tests PRIVATE ../renderer/rig.cc)
