# An OpenCL application that knows nothing of Kiln.
add_executable(sample_application sample_application.cpp)
target_link_libraries(sample_application PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

kiln_test(core cli_record test_record.cpp)
kiln_test(core recordings test_recordings.cpp kiln_recording)
add_dependencies(test_cli_record sample_application)
add_dependencies(test_recordings sample_application)
