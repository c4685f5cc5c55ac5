target_sources(kiln_widgets PRIVATE
    comparison_panel.cpp counts_tree.cpp debug_actions.cpp debug_dialogs.cpp debugger_panel.cpp editor_margin.cpp finding_list.cpp
    findings_panel.cpp memory_view.cpp value_tree.cpp)
