# Benchmarks are built with the tests and run by hand: docs/figures.md has the commands.
kiln_library(plain_host SOURCES plain_host.cpp PUBLIC OpenCL::OpenCL)

function(kiln_benchmark name)
    add_executable(bench_${name} bench_${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE ${ARGN})
    add_dependencies(bench_${name} kiln-worker kiln-lang)
endfunction()

kiln_benchmark(triad kiln_plain_host kiln_session kiln_test_support)
kiln_benchmark(window kiln_plain_host kiln_workbench)
