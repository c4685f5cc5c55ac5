target_sources(kiln_widgets PRIVATE
    code_assist.cpp code_marks.cpp code_text.cpp completer.cpp completion_list.cpp editor_tool.cpp outline_box.cpp
    popups.cpp signature_help.cpp symbol_tool.cpp)
