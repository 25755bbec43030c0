add_executable(embedding main.cc)
target_link_libraries(embedding PRIVATE druse::druse)
druse_warnings(embedding)
add_test(NAME embedding_example COMMAND embedding ${PROJECT_SOURCE_DIR}/assets/demo.svg embedding.png)
