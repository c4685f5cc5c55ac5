add_compile_definitions(KILN_VERSION="${PROJECT_VERSION}")

add_executable(kiln-worker worker/engine.cpp worker/main.cpp worker/own_fmt.cpp)
set_source_files_properties(worker/own_fmt.cpp PROPERTIES COMPILE_OPTIONS
    $<$<CXX_COMPILER_ID:GNU>:-fkeep-inline-functions>)
target_link_libraries(kiln-worker PRIVATE kiln_engine kiln_ipc kiln_hosting)
target_compile_options(kiln-worker PRIVATE $<$<BOOL:${KILN_SANITIZE}>:-fno-sanitize=vptr>) # as kiln_engine

add_subdirectory(recorder)

add_dependencies(kiln-worker kiln_recorder)

add_executable(kiln-lang lang/main.cpp)
target_link_libraries(kiln-lang PRIVATE kiln_language kiln_ipc)

add_executable(kiln-instrumenter instrumenter/main.cpp)
target_link_libraries(kiln-instrumenter PRIVATE kiln_translator kiln_ipc)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(kiln-cli ${cli_sources})
target_link_libraries(kiln-cli PRIVATE kiln_debugging kiln_exporting kiln_importing kiln_reporting kiln_variants CLI11::CLI11
    nlohmann_json::nlohmann_json)
set_target_properties(kiln-cli PROPERTIES UNITY_BUILD ON)
set_source_files_properties(cli/parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # CLI11 is slow to compile.
# A command that has no row in cli/command_table.h must not compile.
target_compile_options(kiln-cli PRIVATE -Werror=missing-$<IF:$<CXX_COMPILER_ID:GNU>,declarations,prototypes>)
add_dependencies(kiln-cli kiln-worker kiln-lang kiln-instrumenter)

add_executable(kiln gui/main.cpp)
target_link_libraries(kiln PRIVATE kiln_widgets Fontconfig::Fontconfig)
add_dependencies(kiln kiln-worker kiln-lang kiln-instrumenter)
