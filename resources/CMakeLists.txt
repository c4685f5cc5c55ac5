file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} icons/*)
# An object library, since nothing refers to the resources by symbol and a linker would drop them from an archive.
add_library(kiln_resources OBJECT)
target_link_libraries(kiln_resources PRIVATE Qt6::Core)
qt_add_resources(kiln_resources kiln PREFIX / FILES ${files})
target_link_libraries(kiln_resources INTERFACE $<TARGET_OBJECTS:kiln_resources>)

# The programs of a build find these where installed ones do.
set(shipped ${PROJECT_BINARY_DIR}/share/kiln)
file(MAKE_DIRECTORY ${shipped})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/examples ${shipped}/examples SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/templates ${shipped}/templates SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${shipped}/manual SYMBOLIC)
