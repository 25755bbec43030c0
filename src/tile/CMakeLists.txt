druse_layer(tile DEPENDS resident)
