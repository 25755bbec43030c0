druse_layer(base)
