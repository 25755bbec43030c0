druse_layer(renderer DEPENDS cpu measure WEBGPU_DEPENDS tile slug)
