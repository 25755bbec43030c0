druse_layer(effects DEPENDS gpu profile)
