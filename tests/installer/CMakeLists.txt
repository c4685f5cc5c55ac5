set(python /usr/bin/python3) # the one that sees the system's jsonschema

add_executable(read_workspaces read_workspaces.cpp)
target_link_libraries(read_workspaces PRIVATE kiln_formats)
add_test(NAME schema COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_schema.py $<TARGET_FILE:read_workspaces>)

add_test(NAME install COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_install.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})

add_test(NAME bootstrap COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_bootstrap.py)
add_test(NAME folders COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_folders.py)

set_tests_properties(schema install bootstrap PROPERTIES TIMEOUT 300 ENVIRONMENT "QT_QPA_PLATFORM=offscreen;LC_ALL=C.UTF-8")
