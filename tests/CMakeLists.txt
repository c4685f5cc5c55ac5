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

add_subdirectory(support)
