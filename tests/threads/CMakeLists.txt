# The preset `tsan` builds this alone, so it keeps to the layers that draw.
druse_tests(threads DEPENDS druse_renderer)
target_sources(threads_tests PRIVATE ../renderer/rig.cc)
