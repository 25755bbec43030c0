druse_tests(text DEPENDS druse_svg DRAWING residence_test.cc)
druse_test_files(text make_fonts.py)
target_sources(text_tests PRIVATE ../svg/loaded.cc)
