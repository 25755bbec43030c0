pkg_check_modules(druse_typography REQUIRED IMPORTED_TARGET fribidi libwoff2dec libutf8proc libdeflate)
find_package(harfbuzz REQUIRED)
find_package(Fontconfig REQUIRED)
druse_layer(text DEPENDS geometry LIBRARIES harfbuzz::harfbuzz PkgConfig::druse_typography Fontconfig::Fontconfig)

# The last-resort font is compiled in, so that text appears wherever the library is copied.
find_file(DRUSE_LAST_RESORT_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu REQUIRED)
set(literal ${CMAKE_CURRENT_BINARY_DIR}/last_resort_font.inc)
if(${DRUSE_LAST_RESORT_FONT} IS_NEWER_THAN ${literal})
  file(READ ${DRUSE_LAST_RESORT_FONT} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  file(WRITE ${literal} "\"${bytes}\"\n")
endif()
target_include_directories(druse_text PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
