kiln_library(common_ui FOLDER common MOC PCH qt
    PUBLIC kiln_session kiln_resources Qt6::Widgets QScintilla QCustomPlot PRIVATE Qt6::Svg)
kiln_library(editor_ui FOLDER editor MOC PCH qt PUBLIC kiln_common_ui)

# Every other folder is a panel, page or dialog. It may use the two above, and only the window uses it.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders CMakeLists.txt common editor window)
foreach(folder IN LISTS folders)
    kiln_library(${folder}_ui FOLDER ${folder} MOC PCH qt PUBLIC kiln_editor_ui)
    list(APPEND panels kiln_${folder}_ui)
endforeach()
target_link_libraries(kiln_recording_ui PUBLIC kiln_timeline_ui) # a recording has a timeline of its own

kiln_library(widgets FOLDER window MOC PCH qt PUBLIC ${panels} kiln_exporting kiln_importing)
