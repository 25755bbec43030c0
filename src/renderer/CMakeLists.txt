druse_layer(renderer DEPENDS cpu effects measure WEBGPU_DEPENDS tile slug)
