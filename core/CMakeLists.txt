# A folder uses only folders above it in this list.
set(json nlohmann_json::nlohmann_json)

kiln_library(model FOLDER model PCH std)
kiln_library(os FOLDER os PCH std PUBLIC kiln_model PRIVATE ${CMAKE_DL_LIBS})
kiln_library(data FOLDER data PCH std PUBLIC kiln_os)
kiln_library(formats FOLDER formats PCH std PUBLIC kiln_os PRIVATE Qt6::Gui LibCsv LibZip ${json})
kiln_library(ipc FOLDER ipc PCH std PUBLIC kiln_os)
kiln_library(hosting FOLDER hosting PCH std PUBLIC kiln_os PRIVATE ${json})

# These run in the helper processes.
kiln_library(opencl FOLDER opencl PCH std PUBLIC kiln_os OpenCL::OpenCL)
kiln_library(engine FOLDER engine PCH std PUBLIC kiln_data kiln_opencl)
kiln_library(toolkit FOLDER toolkit PCH std PUBLIC kiln_os)
kiln_library(language FOLDER language PCH std PUBLIC kiln_toolkit PRIVATE LibClang)
kiln_library(instrumenter FOLDER instrumenter PCH std PUBLIC kiln_model PRIVATE ClangCpp)
kiln_library(translator FOLDER translator PCH std PUBLIC kiln_instrumenter kiln_toolkit PRIVATE ClangCpp)

# Blocking services, from source text to results.
kiln_library(sources FOLDER sources PCH std PUBLIC kiln_formats Qt6::Core)
kiln_library(planning FOLDER planning PCH std PUBLIC kiln_sources kiln_data)
kiln_library(edits FOLDER edits PCH std PUBLIC kiln_planning)
kiln_library(devices FOLDER devices PCH std PUBLIC kiln_formats kiln_ipc Qt6::Core PRIVATE ${json})
kiln_library(building FOLDER building PCH std PUBLIC kiln_sources kiln_devices)
kiln_library(python FOLDER python PCH std PUBLIC kiln_formats PRIVATE Qt6::Core ${json})
kiln_library(pipeline FOLDER pipeline PCH std PUBLIC kiln_building kiln_edits kiln_python)

kiln_library(assist FOLDER tools/assist PCH std PUBLIC kiln_building)
kiln_library(checking FOLDER tools/checking PCH std PUBLIC kiln_pipeline)
kiln_library(debugging FOLDER tools/debugging PCH std PUBLIC kiln_checking)
kiln_library(profiling FOLDER tools/profiling PCH std PUBLIC kiln_checking PRIVATE ${json})
kiln_library(history FOLDER tools/history PCH std PUBLIC kiln_pipeline PRIVATE ${json})
kiln_library(variants FOLDER tools/variants PCH std PUBLIC kiln_pipeline)
kiln_library(tuning FOLDER tools/tuning PCH std PUBLIC kiln_checking kiln_variants)
kiln_library(reporting FOLDER tools/reporting PCH std PUBLIC kiln_history kiln_profiling)
kiln_library(recording FOLDER tools/recording PCH std PUBLIC kiln_hosting kiln_pipeline PRIVATE ${json})
kiln_library(importing FOLDER tools/importing PCH std PUBLIC kiln_recording kiln_tuning)
kiln_library(exporting FOLDER tools/exporting PCH std PUBLIC kiln_pipeline)

kiln_library(session FOLDER session MOC PCH std PUBLIC kiln_assist kiln_debugging kiln_history kiln_importing
    kiln_reporting kiln_variants Qt6::Gui)

file(GLOB host_runtime formats/exporting/runtime/*.in)
kiln_embed(formats ${host_runtime})
kiln_embed(reporting tools/reporting/report.css)
kiln_embed(python python/runner.py)
kiln_embed(engine engine/oclgrind_repairs.cl engine/peak_kernels.cl engine/summary_kernel.cl
    engine/replay/probe_kernels.cl)
file(GLOB hooks instrumenter/*.cl)
kiln_embed(instrumenter ${hooks})
kiln_embed(language language/trigonometry_repairs.cl)
file(GLOB toolkit_headers toolkit/*.cuh)
kiln_embed(toolkit ${toolkit_headers})
kiln_embed(translator translator/rounds.cl)

target_include_directories(kiln_data SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_include_directories(kiln_recording SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_include_directories(kiln_history SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
foreach(name language instrumenter translator)
    target_compile_definitions(kiln_${name} PRIVATE KILN_CLANG_HEADERS="${KILN_CLANG_HEADERS}")
endforeach()

# GCC sees a null pointer in Clang's lazily loaded base classes.
target_compile_options(kiln_translator PRIVATE -Wno-nonnull)
# -O2 vectorises no loop of unknown length.
set_source_files_properties(data/compare.cpp data/numbers.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
# Formulas must round as they do one number at a time, and they never look at errno or at floating-point traps.
set_source_files_properties(data/block_expression.cpp data/block_formula.cpp data/linear_formula.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-math-errno;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)
