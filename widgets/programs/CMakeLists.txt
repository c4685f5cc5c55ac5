target_sources(kiln_widgets PRIVATE all_devices_panel.cpp compiler_panel.cpp program_actions.cpp)
