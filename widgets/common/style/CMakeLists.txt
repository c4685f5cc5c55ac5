target_sources(kiln_widgets PRIVATE focus_ring.cpp looks.cpp style.cpp style_painting.cpp)
