find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

# Test programs are one file each, so those of a kind share a precompiled header and the options that it needs. They
# spend their time in Kiln's libraries, so their own code is not optimised. Qt Test defines the two folder macros anew
# in each folder, which would void a header from another.
set(kiln_test_options -O0 -UQT_TESTCASE_SOURCEDIR -UQT_TESTCASE_BUILDDIR)

# gold links these programs faster than the default linker does. Kiln's own programs keep the default.
include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=gold KILN_HAS_GOLD)
if(KILN_HAS_GOLD)
    add_link_options(-fuse-ld=gold)
endif()

# kiln_test_headers(KIND LIBRARIES ... HEADERS ...) declares the precompiled header of a kind of test.
function(kiln_test_headers kind)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;HEADERS")
    add_executable(kiln_${kind}_test_headers EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/support/headers.cpp)
    target_link_libraries(kiln_${kind}_test_headers PRIVATE kiln_test_support rapidcheck ${arg_LIBRARIES})
    target_compile_options(kiln_${kind}_test_headers PRIVATE ${kiln_test_options})
    target_precompile_headers(kiln_${kind}_test_headers PRIVATE
        ${kiln_std_headers} <QTest> <QJsonArray> <QJsonObject> <QProcess> <random> <rapidcheck.h>
        ${arg_HEADERS})
endfunction()

# kiln_test(KIND NAME SOURCE [LIBRARY...]) declares a Qt Test program. It lies beside Kiln's programs, which it starts.
function(kiln_test kind name source)
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} PRIVATE kiln_test_support Qt6::Gui rapidcheck ${ARGN})
    target_compile_options(test_${name} PRIVATE ${kiln_test_options})
    target_precompile_headers(test_${name} REUSE_FROM kiln_${kind}_test_headers)
    set_target_properties(test_${name} PROPERTIES AUTOMOC ON)
    # A test includes its own moc output, so this file is empty.
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/test_${name}_autogen/mocs_compilation.cpp
        PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    add_dependencies(test_${name} kiln-cli)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "QT_QPA_PLATFORM=offscreen;LC_ALL=C.UTF-8;RUSTICL_ENABLE=")
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(app)
add_subdirectory(widgets)
add_subdirectory(installer)
add_subdirectory(bench)
add_subdirectory(fuzz)
add_subdirectory(screenshots)
