# Pillow writes no AVIF, so the tests encode their own.
pkg_check_modules(druse_avif REQUIRED IMPORTED_TARGET libavif)
druse_tests(image DEPENDS druse_image PkgConfig::druse_avif)
druse_test_files(image make_images.py)
