# The image formats other than AVIF, and colour management.

library(z FROM zlib SOURCES adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c OPTIONS -O2 -DNO_GZIP)
headers(. zlib/zlib.h zlib/zconf.h)
pkg_config(zlib ${zlib_version} LIBRARIES z)

library(isal FROM isa-l INCLUDES include OPTIONS -O2
        SOURCES igzip/encode_df.c igzip/flatten_ll.c igzip/huff_codes.c igzip/hufftables_c.c igzip/igzip.c
                igzip/igzip_base.c igzip/igzip_icf_base.c igzip/igzip_icf_body.c igzip/proc_heap_base.c)
target_sources(isal PRIVATE isal_dispatch.c)
headers(isa-l isa-l/include/crc.h isa-l/include/igzip_lib.h)
pkg_config(libisal ${isa-l_version} LIBRARIES isal deflate z)

# libpng only reads, and of its transformations Druse uses few. It keeps no text.
block()
  file(READ ${SOURCES}/libpng/scripts/pnglibconf.h.prebuilt settings)
  set(omitted "[A-Z_]*WRITE[A-Za-z0-9_]*" "SIMPLIFIED_[A-Z_]*" SAVE_INT_32 STDIO CONSOLE_IO
              "READ_(ALPHA_MODE|BACKGROUND|QUANTIZE|RGB_TO_GRAY|SHIFT|USER_TRANSFORM)")
  list(JOIN omitted "|" omitted)
  string(REGEX REPLACE "#define PNG_(${omitted})_SUPPORTED" "" settings "${settings}")
  file(CONFIGURE OUTPUT ${INSTALL_DIR}/include/pnglibconf.h CONTENT "@settings@" @ONLY)
endblock()
library(png FROM libpng SOURCES png*.c EXCLUDE "pngtest|pngw" OPTIONS -Os)
headers(. libpng/png.h libpng/pngconf.h)
pkg_config(libpng ${libpng_version} LIBRARIES png z)

block()
  set(VERSION ${libjpeg-turbo_version})
  set(JPEG_LIB_VERSION 62)
  set(BITS_IN_JSAMPLE 8)
  set(D_ARITH_CODING_SUPPORTED 1)
  set(MEM_SRCDST_SUPPORTED 1)
  set(HAVE_BUILTIN_CTZL 1)
  set(INLINE "inline __attribute__((always_inline))")
  set(SIZE_T 4)
  configure_file(${SOURCES}/libjpeg-turbo/jconfig.h.in ${INSTALL_DIR}/include/jconfig.h)
  configure_file(${SOURCES}/libjpeg-turbo/jconfigint.h.in jpeg/jconfigint.h)
  configure_file(${SOURCES}/libjpeg-turbo/jversion.h.in jpeg/jversion.h)
endblock()
# The files that are left out are parts of others, tools, or the arithmetic encoder.
library(jpeg FROM libjpeg-turbo SOURCES j*.c OPTIONS -Os
        EXCLUDE "colext|565|mrgext|jstdhuff|jpegtran|jcstest|jcarith|-tj|trans\\.|jdatadst")
headers(. libjpeg-turbo/jpeglib.h libjpeg-turbo/jmorecfg.h libjpeg-turbo/jerror.h)
pkg_config(libjpeg ${libjpeg-turbo_version} LIBRARIES jpeg)

# Without the configuration header and SIMD switches, libwebp is plain C with no threads.
library(webp FROM libwebp INCLUDES . OPTIONS -Os -DWEBP_REDUCE_SIZE -DWEBP_DISABLE_STATS
        SOURCES sharpyuv/*.c src/dec/*.c src/demux/*.c src/dsp/*.c src/enc/*.c src/mux/mux*.c src/utils/*.c
        EXCLUDE "_(mips|msa|neon|sse)|idec_dec")
headers(webp libwebp/src/webp/*.h)
foreach(name libwebp libwebpdemux libwebpmux)
  pkg_config(${name} ${libwebp_version} LIBRARIES webp)
endforeach()

library(gif FROM giflib SOURCES dgif_lib.c gifalloc.c gif_err.c openbsd-reallocarray.c)
headers(. giflib/gif_lib.h)

library(lcms2 FROM lcms2 SOURCES src/*.c EXCLUDE "cmscam02|cmscgats|cmsmd5|cmsps2|cmssm" INCLUDES include
        OPTIONS -DCMS_NO_PTHREADS -DCMS_NO_HALF_SUPPORT)
headers(. lcms2/include/lcms2.h)
pkg_config(lcms2 ${lcms2_version} LIBRARIES lcms2)
