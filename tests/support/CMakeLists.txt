kiln_library(test_support SOURCES cli.cpp scratch.cpp ssh_server.cpp verify.cpp PUBLIC kiln_model Qt6::Test)

# Test programs are one file each, so they share one precompiled header.
add_executable(kiln_test_headers EXCLUDE_FROM_ALL headers.cpp)
target_link_libraries(kiln_test_headers PRIVATE kiln_test_support Qt6::Gui)
target_compile_options(kiln_test_headers PRIVATE ${kiln_no_test_folders})
target_precompile_headers(kiln_test_headers PRIVATE ${kiln_std_headers} <QTest> <QJsonArray> <QJsonObject> <QProcess>)

foreach(fault crashing hanging)
    add_library(kiln_${fault}_driver MODULE ${fault}_driver.cpp)
    set_target_properties(kiln_${fault}_driver PROPERTIES OUTPUT_NAME ${fault})
    add_dependencies(kiln_test_support kiln_${fault}_driver)
    string(TOUPPER ${fault} macro)
    target_compile_definitions(kiln_test_support INTERFACE ${macro}_DRIVER="$<TARGET_FILE:kiln_${fault}_driver>")
endforeach()
