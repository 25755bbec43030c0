find_package(EnTT REQUIRED)
druse_layer(streaming DEPENDS encoding LIBRARIES EnTT::EnTT)
