druse_tests(css DEPENDS druse_css)
