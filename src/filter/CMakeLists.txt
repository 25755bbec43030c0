druse_layer(filter DEPENDS base)
