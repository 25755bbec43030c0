druse_layer(cpu DEPENDS render cpu_filter LIBRARIES druse_highway)
druse_simd_sources(rasterizer.cc shader.cc straight_alpha.cc)
# These kernels work on 128-bit blocks, so their portable path is Highway's emulation of those, and not single lanes.
target_compile_definitions(druse_cpu PRIVATE HWY_BROKEN_EMU128=0)
