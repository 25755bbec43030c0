druse_layer(slug DEPENDS resident)
