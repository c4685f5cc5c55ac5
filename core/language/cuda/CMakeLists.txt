target_sources(kiln_language PRIVATE
    assignments.cpp calls.cpp code.cpp expressions.cpp function_writer.cpp initialisers.cpp literals.cpp names.cpp parsing.cpp
    program_writer.cpp statements.cpp syntax.cpp translator.cpp type_writer.cpp variables.cpp
    arithmetic.cpp headers.cpp skipped_code.cpp source_errors.cpp divergence.cpp inlining.cpp rounds.cpp)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.cuh)
file(READ prelude.cuh prelude)
file(CONFIGURE OUTPUT cuda_prelude.inc CONTENT "R\"prelude(@prelude@)prelude\"\n" @ONLY)
target_include_directories(kiln_language PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
