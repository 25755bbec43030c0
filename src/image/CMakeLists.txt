if(EMSCRIPTEN)
  set(compressor zlib)
else()
  set(compressor libisal>=2.31)
endif()
pkg_check_modules(druse_codecs REQUIRED IMPORTED_TARGET libpng>=1.6.47 libjpeg libwebpdemux libwebpmux libwebp
                  libavif>=1.2 lcms2 ${compressor})
find_package(GIF REQUIRED)
druse_layer(image DEPENDS base LIBRARIES PkgConfig::druse_codecs GIF::GIF)
# The row filter is worth vectorising, which -O2 alone does not do.
set_source_files_properties(png_filter.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

if(EMSCRIPTEN)
  # bindings/web/codecs compiles these. Their stand-ins must have an object to themselves, which it then leaves out.
  set_source_files_properties(avif.cc jpeg_writer.cc webp_writer.cc PROPERTIES HEADER_FILE_ONLY ON)
  set_source_files_properties(wasm/codecs_module.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_source_files_properties(wasm/deflate_block.cc wasm/png_deflate.cc PROPERTIES COMPILE_OPTIONS -O2)
endif()
