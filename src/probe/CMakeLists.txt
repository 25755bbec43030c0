find_package(nlohmann_json REQUIRED)

druse_layer(probe DEPENDS measure LIBRARIES nlohmann_json::nlohmann_json)
# It only expands a header-only library, outside every timed loop, so optimising it would be wasted build time.
set_source_files_properties(protocol.cc PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")
