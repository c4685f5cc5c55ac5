kiln_library(data PCH STD
    SOURCES compare.cpp content_store.cpp generate.cpp numbers.cpp sampling.cpp statistics.cpp verdicts.cpp
            scans/comparison.cpp scans/counting.cpp scans/find.cpp scans/pairing.cpp scans/reader.cpp scans/scan.cpp
            scans/shrinking.cpp scans/sources.cpp event_summary.cpp
    PUBLIC kiln_model)
target_include_directories(kiln_data SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
# -O2 vectorises no loop of unknown length.
set_source_files_properties(numbers.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
