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

# Gives a target of more than a few files a lean precompiled header: STD, or QT for widgets.
function(kiln_precompile target kind)
    string(TOLOWER ${kind} kind)
    target_precompile_headers(${target} PRIVATE ${kiln_${kind}_headers})
endfunction()

# kiln_library(NAME [MOC] [PCH STD|QT] SOURCES ... [PUBLIC ...] [PRIVATE ...]) declares the static library kiln_NAME.
function(kiln_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "MOC" "PCH" "SOURCES;PUBLIC;PRIVATE")
    add_library(kiln_${name} STATIC ${arg_SOURCES})
    target_link_libraries(kiln_${name} PUBLIC kiln_base ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(kiln_${name} PROPERTIES AUTOMOC ${arg_MOC})
    if(arg_PCH)
        kiln_precompile(kiln_${name} ${arg_PCH})
    endif()
endfunction()
