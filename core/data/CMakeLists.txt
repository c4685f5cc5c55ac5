kiln_library(data PCH STD
    SOURCES block_expression.cpp block_formula.cpp linear_formula.cpp
            compare.cpp content_store.cpp generate.cpp numbers.cpp sampling.cpp statistics.cpp verdicts.cpp
            scans/comparison.cpp scans/counting.cpp scans/find.cpp scans/pairing.cpp scans/reader.cpp scans/scan.cpp
            scans/shrinking.cpp scans/sources.cpp event_summary.cpp
    PUBLIC kiln_model)
target_include_directories(kiln_data SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
# -O2 vectorises no loop of unknown length.
set_source_files_properties(numbers.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
# Formulas must round as they do one number at a time, and they never look at errno or at floating-point traps.
set_source_files_properties(block_expression.cpp block_formula.cpp linear_formula.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-math-errno;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)
