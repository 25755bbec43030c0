druse_layer(cpu_filter DEPENDS filter LIBRARIES druse_highway)
druse_simd_sources(blur.cc convert.cc neighborhood.cc procedural.cc program.cc)
