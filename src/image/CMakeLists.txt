pkg_check_modules(druse_codecs REQUIRED IMPORTED_TARGET libpng>=1.6.47 libjpeg libwebpdemux libwebpmux libwebp
                  libavif>=1.2 lcms2 libisal>=2.31)
find_package(GIF REQUIRED)
druse_layer(image DEPENDS base LIBRARIES PkgConfig::druse_codecs GIF::GIF)
# The row filter is worth vectorising, which -O2 alone does not do.
set_source_files_properties(png_filter.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

if(EMSCRIPTEN)
  # bindings/web/codecs compiles these, and so does not link the object of their stand-ins in wasm/.
  set_source_files_properties(avif.cc jpeg_writer.cc webp.cc webp_writer.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()
