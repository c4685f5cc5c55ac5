target_sources(kiln_widgets PRIVATE preferences.cpp settings_dialog.cpp)
