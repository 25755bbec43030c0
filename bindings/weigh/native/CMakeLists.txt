# weigh.wasm, the module of the npm package druse-weigh: the profiler's experiments, statistics and reports.

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(druse_weigh_module EXCLUDE_FROM_ALL ${sources})
set_target_properties(druse_weigh_module PROPERTIES OUTPUT_NAME weigh SUFFIX .mjs)
target_compile_options(druse_weigh_module PRIVATE -Oz)
target_link_libraries(druse_weigh_module PRIVATE druse_probe)
druse_warnings(druse_weigh_module)
target_link_options(
  druse_weigh_module PRIVATE -O1 --no-entry -lembind -sASSERTIONS=0 -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
  # As with druse.wasm, core.ts loads it, and the same script serves in Node.
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sINITIAL_HEAP=1MB LINKER:--stack-first)
