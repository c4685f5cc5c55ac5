find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# kiln_test(NAME SOURCE [LIBRARY...]) declares one Qt Test program. It lies beside Kiln's own programs, which it starts.
function(kiln_test name source)
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} PRIVATE kiln_test_support ${ARGN})
    set_target_properties(test_${name} PROPERTIES AUTOMOC ON)
    add_dependencies(test_${name} kiln-cli)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "QT_QPA_PLATFORM=offscreen;LC_ALL=C.UTF-8")
endfunction()

# Qt Test defines these anew in each folder, which would void a precompiled header from another.
set(kiln_no_test_folders -UQT_TESTCASE_SOURCEDIR -UQT_TESTCASE_BUILDDIR)

# As kiln_test, for a program without widgets. These share one precompiled header.
function(kiln_core_test name source)
    kiln_test(${name} ${source} Qt6::Gui ${ARGN})
    target_compile_options(test_${name} PRIVATE ${kiln_no_test_folders})
    target_precompile_headers(test_${name} REUSE_FROM kiln_test_headers)
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(app)
add_subdirectory(widgets)
add_subdirectory(bench)
