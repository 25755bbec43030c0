druse_tests(cpu DEPENDS druse_renderer druse_highway)
target_sources(cpu_tests PRIVATE ../renderer/rig.cc)
