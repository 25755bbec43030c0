druse_layer(workload DEPENDS render)
