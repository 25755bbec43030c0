druse_layer(workload DEPENDS renderer)
