druse_layer(effects DEPENDS filter gpu profile shader_source)
