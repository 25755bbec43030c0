druse_tests(viewer DEPENDS druse::druse)
set(program ${PROJECT_SOURCE_DIR}/apps/druse)
target_sources(viewer_tests PRIVATE ${program}/console.cc ${program}/view/hud.cc)
target_include_directories(viewer_tests PRIVATE ${program})
