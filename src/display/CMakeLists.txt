druse_layer(display DEPENDS scene filter)
