# AVIF's decoder. The main module links only its table of colour primaries.

block()
  set(VCS_TAG ${dav1d_version})
  configure_file(${SOURCES}/dav1d/include/vcs_version.h.in dav1d/vcs_version.h)
endblock()
# What dav1d's configuration does not name counts as 0.
file(CONFIGURE OUTPUT dav1d/config.h CONTENT [[
#define CONFIG_8BPC 1
#define CONFIG_16BPC 1
#define HAVE_C11_GENERIC 1
#define HAVE_POSIX_MEMALIGN 1
#define HAVE_UNISTD_H 1
#define HAVE_ASM 0
#define ARCH_X86 0
#define ARCH_X86_64 0
#define ARCH_AARCH64 0
#define ENDIANNESS_BIG 0
#define TRIM_DSP_FUNCTIONS 1
]])
set(dav1d_common FROM dav1d INCLUDES . include include/dav1d OPTIONS -Os -D_GNU_SOURCE -I${CMAKE_BINARY_DIR}/dav1d)
library(dav1d SOURCES src/*.c EXCLUDE _tmpl ${dav1d_common})
foreach(depth 8 16)
  library(dav1d${depth} SOURCES src/*_tmpl.c ${dav1d_common} -DBITDEPTH=${depth})
endforeach()

library(avif FROM libavif SOURCES src/*.c third_party/libyuv/source/*.c
        EXCLUDE "codec_(aom|avm|libgav1|rav1e|svt)|sampletransform|write" INCLUDES include third_party/libyuv/include ../dav1d/include
        OPTIONS -Os -DAVIF_CODEC_DAV1D)
headers(avif libavif/include/avif/avif*.h)
pkg_config(libavif ${libavif_version} LIBRARIES avif dav1d dav1d8 dav1d16)
