find_package(nlohmann_json REQUIRED)

druse_tests(profile DEPENDS druse_probe druse_profile druse_allocation_counter nlohmann_json::nlohmann_json)
