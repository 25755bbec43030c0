druse_layer(base)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS DRUSE_VERSION="${PROJECT_VERSION}")
