druse_layer(profile DEPENDS gpu measure)
