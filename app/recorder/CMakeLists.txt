# It is loaded into other people's programs, so it brings its own C++ runtime, and shows only dlsym.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(kiln_recorder MODULE ${sources})
target_include_directories(kiln_recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(kiln_recorder SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(kiln_recorder PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_options(kiln_recorder PRIVATE -O2 -fno-sanitize=all -ffunction-sections -fdata-sections)
target_link_options(kiln_recorder PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
    LINKER:--gc-sections,--no-undefined,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(kiln_recorder PROPERTIES PREFIX "" OUTPUT_NAME kiln-recorder UNITY_BUILD ON
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
