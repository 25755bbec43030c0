# Libraries that are only headers. The web build shares the native build's copies.

file(COPY ${ENVIRONMENT}/include/entt ${ENVIRONMENT}/include/fmt ${ENVIRONMENT}/include/hwy
          ${ENVIRONMENT}/include/nlohmann ${ENVIRONMENT}/include/webgpu.h DESTINATION ${INSTALL_DIR}/include)
# Its file of versions would refuse a 32-bit target.
file(COPY ${ENVIRONMENT}/lib/EnTT DESTINATION ${INSTALL_DIR}/lib PATTERN *Version.cmake EXCLUDE)
file(COPY ${ENVIRONMENT}/share/cmake/nlohmann_json DESTINATION ${INSTALL_DIR}/share/cmake)

# WebAssembly has one instruction set, so Highway's library, which chooses among them, is not needed.
file(STRINGS ${ENVIRONMENT}/lib/pkgconfig/libhwy.pc highway_version REGEX "^Version: ")
string(REPLACE "Version: " "" highway_version ${highway_version})
pkg_config(libhwy ${highway_version} OPTIONS -DHWY_HEADER_ONLY -DHWY_COMPILE_ONLY_STATIC)

# libc++ has no from_chars() for floating point.
headers(fast_float fast_float/include/fast_float/*.h)
