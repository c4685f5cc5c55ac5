kiln_test(core import_readers test_readers.cpp kiln_importing)
kiln_test(core cli_import test_import.cpp)
target_compile_definitions(test_cli_import PRIVATE CAPTURES="${CMAKE_CURRENT_SOURCE_DIR}/Replay")
