# How Kiln's own libraries and programs are declared.

add_library(kiln_base INTERFACE)
target_include_directories(kiln_base INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_base INTERFACE fmt::fmt Threads::Threads)

set(kiln_std_headers
    <algorithm> <charconv> <chrono> <cmath> <condition_variable> <cstring> <deque> <filesystem> <functional> <map>
    <memory> <mutex> <numeric> <optional> <set> <span> <string> <thread> <variant> <vector> <fmt/format.h>
    <core/model/error.h> <core/model/text.h> <core/model/results.h> <core/model/workspace.h>)
set(kiln_qt_headers ${kiln_std_headers}
    <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QHeaderView> <QKeyEvent> <QLabel> <QLineEdit> <QMenu> <QPainter>
    <QPushButton> <QToolButton> <QTreeWidget> <core/session/run_controller.h>)

# Qt 6.4's moc cannot parse <concepts> when no other standard header comes before it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

# Most of a source's time goes to its headers and their templates, so a library's sources are compiled in batches.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32 CACHE STRING "How many sources are compiled as one unit; 0 for a whole target")

# Libraries share one of two precompiled headers.
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
foreach(kind std qt)
    add_library(kiln_${kind}_pch OBJECT ${PROJECT_BINARY_DIR}/headers.cpp)
    target_link_libraries(kiln_${kind}_pch PRIVATE kiln_base)
    target_precompile_headers(kiln_${kind}_pch PRIVATE ${kiln_${kind}_headers})
endforeach()
target_link_libraries(kiln_qt_pch PRIVATE Qt6::Widgets)

# kiln_library(NAME [MOC] [PCH std|qt] [FOLDER PATH | SOURCES ...] [PUBLIC ...] [PRIVATE ...]) declares the static
# library kiln_NAME. With FOLDER, it compiles every source in and below that folder.
function(kiln_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "MOC" "PCH;FOLDER" "SOURCES;PUBLIC;PRIVATE")
    if(arg_FOLDER)
        file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS ${arg_FOLDER}/*.cpp ${arg_FOLDER}/*.h)
    endif()
    add_library(kiln_${name} STATIC ${arg_SOURCES})
    target_link_libraries(kiln_${name} PUBLIC kiln_base ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(kiln_${name} PROPERTIES AUTOMOC ${arg_MOC} UNITY_BUILD ON)
    if(arg_PCH)
        target_precompile_headers(kiln_${name} REUSE_FROM kiln_${arg_PCH}_pch)
    endif()
endfunction()

# kiln_embed(NAME FILE...) lets kiln_NAME include each file as a string literal: x.cl as "x.cl.inc".
function(kiln_embed name)
    foreach(file IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(READ ${file} text)
        cmake_path(GET file FILENAME base)
        file(CONFIGURE OUTPUT ${name}/${base}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    endforeach()
    target_include_directories(kiln_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name})
endfunction()
