druse_layer(resident DEPENDS render effects profile)
