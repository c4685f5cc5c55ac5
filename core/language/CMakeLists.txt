kiln_library(language PCH STD
    SOURCES cursor.cpp layout.cpp reach.cpp signatures.cpp translation_unit.cpp usage.cpp
    PUBLIC kiln_model
    PRIVATE LibClang)
target_compile_definitions(kiln_language PRIVATE KILN_CLANG_HEADERS="${KILN_CLANG_HEADERS}")
