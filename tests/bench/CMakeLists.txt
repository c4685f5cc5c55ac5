# Benchmarks are built with the tests and run by hand: docs/figures.md has the commands.
kiln_library(plain_host SOURCES plain_host.cpp PUBLIC OpenCL::OpenCL)

# Each loads only the libraries that it calls.
file(GLOB sources CONFIGURE_DEPENDS bench_*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE kiln_plain_host kiln_workbench LibClang)
    target_compile_definitions(${name} PRIVATE KILN_CLANG_HEADERS="${KILN_CLANG_HEADERS}")
    add_dependencies(${name} kiln-worker kiln-lang)
endforeach()
