# One library: panels share only widgets/common and the session, and widgets/window arranges them.
kiln_library(widgets MOC PCH QT
    SOURCES
        common/banner.cpp common/buffer_dialog.cpp common/labels.cpp common/text_view.cpp common/theme.cpp
        common/chart.cpp common/column_raster.cpp common/gestures.cpp common/timing_text.cpp common/trees.cpp
        common/caption.cpp common/color_map.cpp common/opencl_lexer.cpp common/panel_parts.cpp common/save_dialog.cpp
        common/recent_files.cpp
        editor/build_log_panel.cpp editor/caret_label.cpp editor/editor_actions.cpp editor/editor_panel.cpp
        editor/bulk_edit.cpp editor/find_bar.cpp editor/source_editor.cpp editor/text_search.cpp
        launch/buffer_field.cpp launch/launch_form.cpp launch/launch_panel.cpp launch/run_summary.cpp
        launch/sampler_field.cpp
        output/output_panel.cpp
        window/activity_bar.cpp window/exchange_actions.cpp window/file_actions.cpp window/file_drops.cpp
        window/file_notices.cpp window/main_window.cpp window/panel_layout.cpp window/typed_paths.cpp
        window/undo_actions.cpp window/docks.cpp window/tab_order.cpp window/outside_files.cpp
        workspace/workspace_actions.cpp workspace/workspace_panel.cpp
    PUBLIC kiln_exporting kiln_importing kiln_resources Qt6::Widgets QScintilla
    PRIVATE Qt6::Svg QCustomPlot)
add_subdirectory(buffers)
add_subdirectory(buffers/charts)
add_subdirectory(common/forms)
add_subdirectory(common/style)
add_subdirectory(debugging)
add_subdirectory(devices)
add_subdirectory(editor/assist)
add_subdirectory(help)
add_subdirectory(launch/steps)
add_subdirectory(programs)
add_subdirectory(runs)
add_subdirectory(settings)
add_subdirectory(timeline)
add_subdirectory(tuning)
add_subdirectory(welcome)
