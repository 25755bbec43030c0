druse_tests(geometry DEPENDS druse_geometry)
