kiln_library(workbench PCH qt SOURCES workbench.cpp PUBLIC kiln_widgets kiln_test_support)
kiln_test_headers(widgets LIBRARIES kiln_workbench
    HEADERS <QApplication> <QComboBox> <QLabel> <QLineEdit> <QMainWindow> <QSignalSpy> <QTreeWidget>
            <core/session/session.h> <widgets/editor/source_editor.h> <widgets/window/main_window.h>)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.cpp)
foreach(source IN LISTS sources)
    string(REGEX REPLACE "^test_(.*)\\.cpp$" "\\1" name ${source})
    kiln_test(widgets ${name} ${source} kiln_workbench rapidcheck)
endforeach()
add_dependencies(test_recording sample_application)
