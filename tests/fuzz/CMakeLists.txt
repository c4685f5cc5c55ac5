# Every build compiles the harnesses and replays their inputs. The fuzz preset links them with libFuzzer instead.
add_library(kiln_harnesses STATIC
    data_files.cpp expressions.cpp frames.cpp fuzzer.cpp harness.cpp importers.cpp logs.cpp workspace.cpp)
target_link_libraries(kiln_harnesses PUBLIC kiln_formats kiln_ipc PRIVATE Qt6::Core nlohmann_json::nlohmann_json)
target_compile_definitions(kiln_harnesses PRIVATE KILN_FUZZ_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(kiln_harnesses PRIVATE -O0 $<$<BOOL:${KILN_FUZZ}>:-fno-sanitize=fuzzer-no-link>)
set_target_properties(kiln_harnesses PROPERTIES UNITY_BUILD ON)

if(NOT KILN_FUZZ)
    target_link_libraries(kiln_harnesses PRIVATE kiln_engine kiln_history kiln_importing)
    kiln_test(core fuzz_replay test_replay.cpp kiln_harnesses)
    return()
endif()

# These readers need nothing else from their targets, which would take many minutes to instrument.
file(GLOB readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/formats/importing/*.cpp)
add_executable(kiln-fuzz ${readers}
    ${PROJECT_SOURCE_DIR}/core/tools/history/record_json.cpp)
set_target_properties(kiln-fuzz PROPERTIES UNITY_BUILD ON)
target_link_libraries(kiln-fuzz PRIVATE kiln_harnesses nlohmann_json::nlohmann_json)
target_link_options(kiln-fuzz PRIVATE -fsanitize=fuzzer -fuse-ld=bfd) # gold warns of each sanitizer symbol
