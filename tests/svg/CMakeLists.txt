druse_tests(svg DEPENDS druse_svg)
