target_sources(kiln_widgets PRIVATE
    comparison_panel.cpp debug_actions.cpp debug_dialogs.cpp debugger_panel.cpp editor_margin.cpp finding_list.cpp
    findings_panel.cpp memory_view.cpp panel_parts.cpp value_tree.cpp)
