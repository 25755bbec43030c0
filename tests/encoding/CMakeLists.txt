druse_tests(encoding DEPENDS druse_encoding)
