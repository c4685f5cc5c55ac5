kiln_library(test_support SOURCES cli.cpp scratch.cpp verify.cpp PUBLIC kiln_model Qt6::Test)

# Test programs are one file each, so they share one precompiled header.
add_executable(kiln_test_headers EXCLUDE_FROM_ALL headers.cpp)
target_link_libraries(kiln_test_headers PRIVATE kiln_test_support Qt6::Gui)
target_compile_options(kiln_test_headers PRIVATE ${kiln_no_test_folders})
target_precompile_headers(kiln_test_headers PRIVATE ${kiln_std_headers} <QTest> <QJsonArray> <QJsonObject> <QProcess>)

add_library(kiln_crashing_driver MODULE crashing_driver.cpp)
