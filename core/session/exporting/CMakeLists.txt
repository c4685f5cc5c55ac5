set(formats ${PROJECT_SOURCE_DIR}/core/formats/exporting)
kiln_library(exporting PCH STD
    SOURCES bundle.cpp export.cpp formula_writer.cpp host_contents.cpp host_kernels.cpp host_memory.cpp
            host_program.cpp host_steps.cpp host_types.cpp
            ${formats}/host_formula.cpp ${formats}/host_formula_text.cpp ${formats}/runtime.cpp ${formats}/script.cpp
    PUBLIC kiln_session)

# What every host program gets is compiled in as strings.
foreach(name CMakeLists.txt host.cpp host.hpp host.py)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${formats}/runtime/${name}.in)
    file(READ ${formats}/runtime/${name}.in text)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"runtime(@text@)runtime\"\n" @ONLY)
endforeach()
target_include_directories(kiln_exporting PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
