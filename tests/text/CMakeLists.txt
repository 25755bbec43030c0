druse_tests(text DEPENDS druse_svg druse_renderer)
druse_test_files(text make_fonts.py)
target_sources(text_tests PRIVATE ../svg/loaded.cc)
