target_sources(kiln_widgets PRIVATE code_assist.cpp)
