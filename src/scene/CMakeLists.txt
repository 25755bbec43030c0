find_package(EnTT REQUIRED)
druse_layer(scene DEPENDS geometry LIBRARIES EnTT::EnTT)
