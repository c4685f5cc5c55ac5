add_compile_definitions(KILN_VERSION="${PROJECT_VERSION}")

add_executable(kiln-worker worker/engine.cpp worker/main.cpp worker/own_fmt.cpp)
set_source_files_properties(worker/own_fmt.cpp PROPERTIES COMPILE_OPTIONS
    $<$<CXX_COMPILER_ID:GNU>:-fkeep-inline-functions>)
target_link_libraries(kiln-worker PRIVATE kiln_engine kiln_ipc)
target_compile_options(kiln-worker PRIVATE $<$<BOOL:${KILN_SANITIZE}>:-fno-sanitize=vptr>) # as kiln_engine

add_subdirectory(plugin)

add_executable(kiln-lang lang/main.cpp)
target_link_libraries(kiln-lang PRIVATE kiln_language kiln_ipc)

add_executable(kiln-cli cli/commands.cpp cli/device_commands.cpp cli/main.cpp cli/options.cpp cli/print_devices.cpp
    cli/fault_commands.cpp cli/fault_json.cpp cli/print_faults.cpp cli/print_json.cpp cli/print_text.cpp cli/text_table.cpp
    cli/exchange_commands.cpp cli/job_flags.cpp cli/output_flags.cpp cli/standard_output.cpp
    cli/flag_values.cpp cli/print_tuning.cpp cli/tuning_commands.cpp cli/tuning_json.cpp)
target_link_libraries(kiln-cli PRIVATE kiln_debugging kiln_exporting kiln_importing CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(kiln-cli PROPERTIES UNITY_BUILD ON)
# CLI11 is slow to compile, and main.cpp has using-directives at file scope.
set_source_files_properties(cli/main.cpp cli/options.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(kiln-cli kiln-worker kiln-lang)

add_executable(kiln gui/main.cpp)
target_link_libraries(kiln PRIVATE kiln_widgets Fontconfig::Fontconfig)
add_dependencies(kiln kiln-worker kiln-lang)
