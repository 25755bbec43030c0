druse_layer(effects DEPENDS cpu_filter shader_source WEBGPU_DEPENDS gpu profile)
