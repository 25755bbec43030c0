druse_tests(contract DEPENDS druse::druse)
target_sources(contract_tests PRIVATE ${PROJECT_SOURCE_DIR}/apps/druse/contract_rules.cc)
target_include_directories(contract_tests PRIVATE ${PROJECT_SOURCE_DIR}/apps/druse)
