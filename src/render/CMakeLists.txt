druse_layer(render DEPENDS display encoding)
