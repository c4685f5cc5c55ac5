kiln_library(engine PCH STD
    SOURCES allocation.cpp compilation.cpp device_summary.cpp dispatcher.cpp engine.cpp execution.cpp
            first_contents.cpp inspection.cpp instruments.cpp launcher.cpp link_failure.cpp peak_meter.cpp
            program_store.cpp recorder.cpp resident_sources.cpp restorer.cpp sampler.cpp scanner.cpp staging.cpp
            summary_kernels.cpp
    PUBLIC kiln_data kiln_opencl)
target_sources(kiln_engine PRIVATE
    collection.cpp device_clock.cpp guards.cpp joined_link.cpp stepping/non_finite.cpp stepping/stepper.cpp
    simulation/console.cpp simulation/debug_values.cpp simulation/debugger.cpp simulation/explanation.cpp
    simulation/finding_book.cpp simulation/oclgrind_log.cpp simulation/simulated_launch.cpp simulation/simulator.cpp
    simulation/value_reader.cpp simulation/watches.cpp tuning/reference.cpp tuning/trial_bench.cpp)

# Kiln's own kernels are compiled in as strings.
foreach(name oclgrind_repairs peak_kernels summary_kernel)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.cl)
    file(READ ${name}.cl kernel)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"kernel(@kernel@)kernel\"\n" @ONLY)
endforeach()
target_include_directories(kiln_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(KILN_SANITIZE) # it calls the Oclgrind plugin, whose objects have no run-time type information to check
    target_compile_options(kiln_engine PRIVATE -fno-sanitize=vptr)
endif()
