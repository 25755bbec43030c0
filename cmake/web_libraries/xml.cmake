# libxml2's parser and tree, and libdeflate for SVGZ and WOFF.

block()
  file(STRINGS ${SOURCES}/libxml2/include/libxml/xmlversion.h.in features REGEX "^#if @WITH_")
  list(TRANSFORM features REPLACE "^#if @(.*)@$" "\\1")
  foreach(feature IN LISTS features)
    set(${feature} 0)
  endforeach()
  set(WITH_OUTPUT 1)
  set(WITH_ICONV 1)
  set(VERSION ${libxml2_version})
  string(REGEX REPLACE "^(.*)\\.(.*)\\.(.*)$" "\\1 * 10000 + \\2 * 100 + \\3" number ${VERSION})
  math(EXPR LIBXML_VERSION_NUMBER ${number})
  set(HAVE_STDINT_H 1)
  configure_file(${SOURCES}/libxml2/include/libxml/xmlversion.h.in ${INSTALL_DIR}/include/libxml/xmlversion.h)
  configure_file(${SOURCES}/libxml2/config.h.cmake.in xml2/config.h)
endblock()
library(xml2 FROM libxml2 INCLUDES include
        SOURCES buf.c chvalid.c dict.c encoding.c entities.c error.c globals.c hash.c list.c parser.c parserInternals.c
                SAX2.c threads.c tree.c uri.c valid.c xmlIO.c xmlmemory.c xmlsave.c xmlstring.c)
set_source_files_properties(${SOURCES}/libxml2/dict.c ${SOURCES}/libxml2/parser.c ${SOURCES}/libxml2/parserInternals.c
                            PROPERTIES COMPILE_OPTIONS -O2)
headers(libxml libxml2/include/libxml/*.h)
pkg_config(libxml-2.0 ${libxml2_version} LIBRARIES xml2)

library(deflate FROM libdeflate SOURCES lib/*.c OPTIONS -O2)
headers(. libdeflate/libdeflate.h)
pkg_config(libdeflate ${libdeflate_version} LIBRARIES deflate)
