target_sources(kiln_widgets PRIVATE help_actions.cpp manual.cpp shortcut_list.cpp)
