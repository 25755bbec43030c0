druse_layer(render DEPENDS scene effects profile)
