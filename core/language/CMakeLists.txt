kiln_library(language PCH STD
    SOURCES analysis.cpp builtins.cpp code_server.cpp completion.cpp cursor.cpp feature_names.cpp feature_uses.cpp
            layout.cpp reach.cpp resident_unit.cpp signatures.cpp swizzles.cpp symbols.cpp translation_unit.cpp usage.cpp
    PUBLIC kiln_model
    PRIVATE LibClang)
target_compile_definitions(kiln_language PRIVATE KILN_CLANG_HEADERS="${KILN_CLANG_HEADERS}")
add_subdirectory(cuda)
