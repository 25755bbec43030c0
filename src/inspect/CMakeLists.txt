druse_layer(inspect DEPENDS svg renderer workload)
