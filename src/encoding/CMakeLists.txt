find_package(EnTT REQUIRED)
druse_layer(encoding DEPENDS scene LIBRARIES EnTT::EnTT)
