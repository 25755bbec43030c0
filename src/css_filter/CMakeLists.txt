druse_layer(css_filter DEPENDS svg renderer)
