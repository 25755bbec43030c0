druse_layer(css_filter DEPENDS svg render)
