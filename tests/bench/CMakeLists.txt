# Benchmarks are built with the tests and run by hand: docs/figures.md has the commands.
kiln_library(plain_host SOURCES plain_host.cpp PUBLIC OpenCL::OpenCL)

# They time their own loops too, so they stay optimised and cannot share the tests' precompiled header.
add_executable(kiln_bench_headers EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/support/headers.cpp)
target_link_libraries(kiln_bench_headers PRIVATE kiln_workbench)
target_precompile_headers(kiln_bench_headers PRIVATE
    ${kiln_std_headers} <QApplication> <QTest> <core/pipeline/pipeline.h> <core/session/session.h>)

# Each loads only the libraries that it calls.
file(GLOB sources CONFIGURE_DEPENDS bench_*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE kiln_plain_host kiln_workbench LibClang)
    target_compile_definitions(${name} PRIVATE KILN_CLANG_HEADERS="${KILN_CLANG_HEADERS}")
    target_precompile_headers(${name} REUSE_FROM kiln_bench_headers)
    add_dependencies(${name} kiln-worker kiln-lang kiln-instrumenter)
endforeach()

add_executable(bare_editor startup/bare_editor.cpp)
add_library(kiln_startup_probe MODULE startup/probe.cpp)
target_link_libraries(bare_editor PRIVATE Qt6::Widgets QScintilla)
target_link_libraries(kiln_startup_probe PRIVATE Qt6::Widgets)
target_compile_definitions(bench_startup PRIVATE STARTUP_PROBE="$<TARGET_FILE:kiln_startup_probe>")
add_dependencies(bench_startup bare_editor kiln_startup_probe kiln)
