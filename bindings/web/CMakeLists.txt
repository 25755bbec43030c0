# The npm package's WebAssembly module: druse_web, and druse_web_quick, which links in seconds and is twice the size.

file(GLOB sources CONFIGURE_DEPENDS native/*.cc)
add_library(druse_web_glue OBJECT ${sources})
target_include_directories(druse_web_glue PRIVATE ${PROJECT_SOURCE_DIR}/bindings)
target_link_libraries(druse_web_glue PUBLIC druse_css_filter druse_inspect)
druse_warnings(druse_web_glue)

# The download counts, so only the layers where loading and drawing spend their time are compiled for speed.
get_property(layers GLOBAL PROPERTY DRUSE_LAYERS)
set(fast_layers cpu cpu_filter encoding geometry)
foreach(layer IN LISTS layers ITEMS web_glue)
  if(layer IN_LIST fast_layers)
    target_compile_options(druse_${layer} PRIVATE -O2)
  else()
    target_compile_options(druse_${layer} PRIVATE -Oz)
  endif()
endforeach()
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/svg/syntax/path_data.cc TARGET_DIRECTORY druse_svg
                            PROPERTIES COMPILE_OPTIONS -O2)

file(CONFIGURE OUTPUT module.cc CONTENT "")
function(druse_web_module target folder)
  add_executable(${target} EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/module.cc)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME druse SUFFIX .mjs
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_link_libraries(${target} PRIVATE druse_web_glue)
  target_link_options(
    ${target} PRIVATE ${ARGN} --no-entry -lembind -sASSERTIONS=0 -sFILESYSTEM=0
    # core.ts loads the module, so the same script serves in Node, and bundlers meet no import of Node's.
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm
    -sEXPORTED_RUNTIME_METHODS=stackSave,stackRestore
    # A Content Security Policy need not allow eval().
    -sDYNAMIC_EXECUTION=0
    # Memory that runs out is std::bad_alloc. The stack lies first, so that overflowing it is a trap.
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sABORTING_MALLOC=0 -sSTACK_SIZE=4MB -sINITIAL_HEAP=8MB
    LINKER:--stack-first)
endfunction()

druse_web_module(druse_web full -Oz)
druse_web_module(druse_web_quick quick -O0 --profiling-funcs)
add_subdirectory(codecs)
