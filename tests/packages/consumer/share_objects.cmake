# Run in a fetched Druse's own scope. ccache keys an object by the paths from the folder that it is compiled in,
# so this compiles from Druse's build folder, and makes the sources lie beside it as they do in a checkout.
foreach(folder bindings include src)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${FETCHCONTENT_BASE_DIR}/${folder} SYMBOLIC)
endforeach()
set(launcher ${FETCHCONTENT_BASE_DIR}/launcher)
file(WRITE ${launcher} [[cd "${0%/*}/druse-build" && exec ccache "${@/druse-src\//}"]])
set(CMAKE_CXX_COMPILER_LAUNCHER bash ${launcher})
