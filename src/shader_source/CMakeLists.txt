druse_layer(shader_source DEPENDS base)
