kiln_library(test_support PCH std SOURCES cli.cpp scratch.cpp ssh_server.cpp verify.cpp PUBLIC kiln_model Qt6::Test)

kiln_test_headers(core LIBRARIES Qt6::Gui HEADERS <core/pipeline/pipeline.h>)

foreach(fault crashing hanging)
    add_library(kiln_${fault}_driver MODULE ${fault}_driver.cpp)
    set_target_properties(kiln_${fault}_driver PROPERTIES OUTPUT_NAME ${fault})
    add_dependencies(kiln_test_support kiln_${fault}_driver)
    string(TOUPPER ${fault} macro)
    target_compile_definitions(kiln_test_support INTERFACE ${macro}_DRIVER="$<TARGET_FILE:kiln_${fault}_driver>")
endforeach()

add_library(kiln_faulty_layer MODULE faulty_layer.cpp)
add_dependencies(kiln_test_support kiln_faulty_layer)
target_compile_definitions(kiln_test_support INTERFACE FAULTY_LAYER="$<TARGET_FILE:kiln_faulty_layer>")
