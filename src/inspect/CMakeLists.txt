druse_layer(inspect DEPENDS svg render workload)
