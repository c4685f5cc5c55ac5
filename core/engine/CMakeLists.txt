kiln_library(engine PCH STD
    SOURCES allocation.cpp compilation.cpp device_summary.cpp dispatcher.cpp engine.cpp execution.cpp
            first_contents.cpp instruments.cpp launcher.cpp link_failure.cpp program_store.cpp recorder.cpp
            resident_sources.cpp restorer.cpp sampler.cpp scanner.cpp staging.cpp summary_kernels.cpp
    PUBLIC kiln_data kiln_opencl)

# Kiln's own kernel is compiled in as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS summary_kernel.cl)
file(READ summary_kernel.cl kernel)
file(CONFIGURE OUTPUT summary_kernel.inc CONTENT "R\"kernel(@kernel@)kernel\"\n" @ONLY)
target_include_directories(kiln_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
