# The targets behind `./dev bundle` and `./dev wheel`. Both packages carry their libraries out of the conda
# environment, as an installation does.

set(program --program $<TARGET_FILE:druse_cli>)
if(TARGET druse_interposer)
  list(APPEND program --interposer $<TARGET_FILE:druse_interposer>)
endif()

add_custom_target(
  druse_bundle
  COMMAND ${DRUSE_PACK} bundle ${program} --output ${PROJECT_BINARY_DIR}/druse.tar.xz
  USES_TERMINAL VERBATIM)

if(TARGET druse_python_3_11)
  add_custom_target(
    druse_wheels
    COMMAND ${DRUSE_PACK} wheels ${program} --output ${PROJECT_BINARY_DIR}/wheels
            --module 3.11 $<TARGET_FILE:druse_python_3_11>
            --module 3.12 $<TARGET_FILE:druse_python> --module 3.13 $<TARGET_FILE:druse_python>
    USES_TERMINAL VERBATIM)
endif()
