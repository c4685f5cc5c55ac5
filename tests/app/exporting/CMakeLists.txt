kiln_test(core exporting test_exporting.cpp kiln_exporting)
target_sources(test_exporting PRIVATE scattered.cpp)
target_compile_definitions(test_exporting PRIVATE
    EXAMPLES="${PROJECT_SOURCE_DIR}/resources/examples"
    WORKSPACES="${CMAKE_CURRENT_SOURCE_DIR}/workspaces"
    COMPILER="${CMAKE_CXX_COMPILER}"
    CMAKE="${CMAKE_COMMAND}")
