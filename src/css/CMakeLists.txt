druse_layer(css DEPENDS base)
