druse_layer(renderer DEPENDS tile slug)
