druse_layer(base)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS DRUSE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(wasm/format.cc PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)
