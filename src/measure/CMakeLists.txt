find_package(nlohmann_json REQUIRED)

druse_layer(measure DEPENDS base LIBRARIES nlohmann_json::nlohmann_json)
druse_embed(druse_measure measure *.css *.js)
# It only expands a header-only library and runs once, so optimising it would be wasted build time.
set_source_files_properties(json.cc PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
