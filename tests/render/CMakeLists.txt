druse_tests(render DEPENDS druse_render)
