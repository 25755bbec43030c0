# codecs.wasm, which reads AVIF and WebP, and writes JPEG and WebP. It has no script of Emscripten's: src/codecs.ts runs it.

set(image ${PROJECT_SOURCE_DIR}/src/image)
add_executable(druse_web_codecs EXCLUDE_FROM_ALL module.cc ${image}/avif.cc ${image}/jpeg_writer.cc
                                                 ${image}/webp.cc ${image}/webp_writer.cc)
set_target_properties(druse_web_codecs PROPERTIES OUTPUT_NAME codecs SUFFIX .wasm)
target_compile_options(druse_web_codecs PRIVATE -Os)
target_link_libraries(druse_web_codecs PRIVATE druse_image)
druse_warnings(druse_web_codecs)
# Its addresses stay below 2 GB, so JavaScript never sees one as negative.
target_link_options(druse_web_codecs PRIVATE -O1 --no-entry -sSTANDALONE_WASM -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH
                    -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=1MB -sINITIAL_HEAP=1MB LINKER:--stack-first)
