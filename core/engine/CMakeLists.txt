kiln_library(engine PCH STD
    SOURCES allocation.cpp compilation.cpp device_summary.cpp dispatcher.cpp engine.cpp execution.cpp
            first_contents.cpp inspection.cpp instruments.cpp launcher.cpp link_failure.cpp peak_meter.cpp
            program_store.cpp recorder.cpp resident_sources.cpp restorer.cpp sampler.cpp scanner.cpp staging.cpp
            summary_kernels.cpp
    PUBLIC kiln_data kiln_opencl)

# Kiln's own kernels are compiled in as strings.
foreach(name peak_kernels summary_kernel)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.cl)
    file(READ ${name}.cl kernel)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"kernel(@kernel@)kernel\"\n" @ONLY)
endforeach()
target_include_directories(kiln_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
