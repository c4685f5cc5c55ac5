# How Kiln's own libraries and programs are declared.

add_library(kiln_base INTERFACE)
target_include_directories(kiln_base INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_base INTERFACE fmt::fmt Threads::Threads)

set(kiln_std_headers
    <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <span> <stop_token> <string> <variant>
    <vector> <fmt/format.h>)
set(kiln_qt_headers ${kiln_std_headers} <QObject> <QString> <QVariant> <QWidget> <QBoxLayout> <QLabel>)

# Qt 6.4's moc cannot parse <concepts> when no other standard header comes before it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

# Most of a source's time goes to its headers and their templates, so a library's sources are compiled in batches.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "How many sources are compiled as one unit; 0 for a whole target")

# The libraries without widgets share one precompiled header.
file(CONFIGURE OUTPUT std_headers.cpp CONTENT "")
add_library(kiln_std_pch OBJECT ${PROJECT_BINARY_DIR}/std_headers.cpp)
target_link_libraries(kiln_std_pch PRIVATE kiln_base)
target_precompile_headers(kiln_std_pch PRIVATE ${kiln_std_headers})

# kiln_library(NAME [MOC] [PCH STD|QT] SOURCES ... [PUBLIC ...] [PRIVATE ...]) declares the static library kiln_NAME.
function(kiln_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "MOC" "PCH" "SOURCES;PUBLIC;PRIVATE")
    add_library(kiln_${name} STATIC ${arg_SOURCES})
    target_link_libraries(kiln_${name} PUBLIC kiln_base ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(kiln_${name} PROPERTIES AUTOMOC ${arg_MOC} UNITY_BUILD ON)
    if(arg_PCH STREQUAL "STD")
        target_precompile_headers(kiln_${name} REUSE_FROM kiln_std_pch)
    elseif(arg_PCH STREQUAL "QT")
        target_precompile_headers(kiln_${name} PRIVATE ${kiln_qt_headers})
    endif()
endfunction()
