# Packs PROGRAM, which has a last-resort font in it, and the libraries that it takes from the conda
# environment as OUTPUT_DIR/druse.tar.xz. The C library and the Vulkan driver are the host's.
cmake_minimum_required(VERSION 3.31...4.4)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH source_dir)
set(prefix $ENV{CONDA_PREFIX})
set(stage ${OUTPUT_DIR}/bundle/druse)
set(limit_mib 30)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Copies the file that `source` leads to. The strip comes first, as it can damage what patchelf has moved.
function(add_binary source folder library_path)
  cmake_path(GET source FILENAME name)
  run($ENV{STRIP} --strip-unneeded -o ${stage}/${folder}/${name} ${source})
  run(patchelf --force-rpath --set-rpath ${library_path} ${stage}/${folder}/${name})
endfunction()

# Copies the licence texts of the conda package that installed `file`, out of the package cache.
function(add_licenses file)
  cmake_path(NORMAL_PATH file)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${prefix})
  execute_process(COMMAND grep -rlF "\"${file}\"" ${prefix}/conda-meta OUTPUT_VARIABLE record
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${record} package)
  string(JSON name GET "${package}" name)
  string(JSON license GET "${package}" license)
  string(JSON folder GET "${package}" extracted_package_dir)
  file(WRITE ${stage}/licenses/${name}/SPDX "${license}\n")
  file(GLOB texts ${folder}/info/licenses/*)
  file(COPY ${texts} DESTINATION ${stage}/licenses/${name})
endfunction()

# Conda's libavif links three AV1 encoders, which would add a third to the archive. Druse only decodes, and
# libavif does that with dav1d. One small library takes their place, with their functions as traps.
set(encoders "lib(aom|rav1e|SvtAv1Enc)\\.so[.0-9]*")
function(drop_encoders libavif)
  set(stand_in libdruse_no_av1_encoders.so)
  file(STRINGS ${libavif} functions REGEX "^(aom|rav1e|svt_av1)_[a-z0-9_]+$")
  list(REMOVE_DUPLICATES functions)
  foreach(name IN LISTS functions)
    string(APPEND source "void ${name}(void) { __builtin_trap(); }\n")
  endforeach()
  file(WRITE ${OUTPUT_DIR}/bundle/no_av1_encoders.c "${source}")
  run($ENV{CC} -shared -nostdlib -s -o ${stage}/lib/${stand_in} ${OUTPUT_DIR}/bundle/no_av1_encoders.c)
  run(patchelf --remove-rpath ${stage}/lib/${stand_in})
  file(STRINGS ${libavif} needed REGEX "^${encoders}$")
  foreach(library IN LISTS needed)
    run(patchelf --replace-needed ${library} ${stand_in} ${libavif})
  endforeach()
endfunction()

file(REMOVE_RECURSE ${stage})
file(MAKE_DIRECTORY ${stage}/bin ${stage}/lib)

# wgpu opens the loader while it runs, so nothing lists it as a dependency.
set(loader ${prefix}/lib/libvulkan.so.1)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${PROGRAM} LIBRARIES ${loader} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^${encoders}$" POST_INCLUDE_REGEXES "^${prefix}/" POST_EXCLUDE_REGEXES ".")
add_binary(${PROGRAM} bin "$ORIGIN/../lib")
foreach(library IN LISTS libraries loader)
  add_binary(${library} lib "$ORIGIN")
  add_licenses(${library})
endforeach()
file(GLOB libavif ${stage}/lib/libavif.so.*)
drop_encoders(${libavif})
foreach(built_in fonts/DejaVuSans.ttf include/CLI/CLI.hpp include/entt/entt.hpp include/nlohmann/json.hpp)
  add_licenses(${prefix}/${built_in})
endforeach()

# These of Fontconfig's rules choose generic families and substitutes, such as Liberation Sans for Arial.
file(GLOB rules ${prefix}/share/fontconfig/conf.avail/[346][059]-*.conf)
file(COPY ${rules} DESTINATION ${stage}/share/druse/druse-conf.d)
file(COPY ${source_dir}/cmake/fonts.conf DESTINATION ${stage}/share/druse)
file(COPY ${source_dir}/LICENSE-APACHE ${source_dir}/LICENSE-MIT DESTINATION ${stage})

set(archive ${OUTPUT_DIR}/druse.tar.xz)
file(ARCHIVE_CREATE OUTPUT ${archive} PATHS druse WORKING_DIRECTORY ${OUTPUT_DIR}/bundle FORMAT gnutar
     COMPRESSION XZ COMPRESSION_LEVEL 1)
file(SIZE ${archive} bytes)
math(EXPR size_mib "(${bytes} + 1048575) / 1048576")
if(size_mib GREATER limit_mib)
  message(FATAL_ERROR "${archive} takes ${size_mib} MiB, past the limit of ${limit_mib}")
endif()
message(STATUS "Wrote ${archive} (${size_mib} MiB)")
