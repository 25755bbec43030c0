# Pillow writes no AVIF, so the tests encode their own.
pkg_check_modules(druse_avif REQUIRED IMPORTED_TARGET libavif)
# zlib checks the streams that the PNG writer joins.
find_package(ZLIB REQUIRED)
druse_tests(image DEPENDS druse_image PkgConfig::druse_avif ZLIB::ZLIB)
druse_test_files(image make_images.py)
