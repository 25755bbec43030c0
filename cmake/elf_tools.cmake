# How to run the scripts that link and pack, and the conda environment that Druse's libraries come from, if any.

find_program(DRUSE_PATCHELF patchelf)
set(DRUSE_ELF_SCRIPT ${CMAKE_COMMAND} -E env NM=${CMAKE_NM} READELF=${CMAKE_READELF} STRIP=${CMAKE_STRIP}
                     PATCHELF=${DRUSE_PATCHELF} ${DRUSE_PYTHON_3_13} -B)
set(DRUSE_LEAN_DIR ${PROJECT_BINARY_DIR}/lib/lean)

find_library(DRUSE_xml2_LIBRARY xml2 REQUIRED)
cmake_path(GET DRUSE_xml2_LIBRARY PARENT_PATH DRUSE_CONDA_PREFIX)
cmake_path(GET DRUSE_CONDA_PREFIX PARENT_PATH DRUSE_CONDA_PREFIX)
if(LINUX AND DRUSE_PATCHELF AND IS_DIRECTORY ${DRUSE_CONDA_PREFIX}/conda-meta)
  set(DRUSE_PACK ${DRUSE_ELF_SCRIPT} ${PROJECT_SOURCE_DIR}/scripts/pack.py --environment ${DRUSE_CONDA_PREFIX}
                 --lean-dir ${DRUSE_LEAN_DIR})
  # Packages use the host's libgcc_s, whose older releases lack helpers such as those for half floats. The static
  # library has them, and no unwinder.
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -lgcc")
else()
  set(DRUSE_CONDA_PREFIX "")
endif()
