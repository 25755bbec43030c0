druse_layer(resident DEPENDS render encoding effects profile)
