druse_layer(geometry DEPENDS base)
