target_sources(kiln_widgets PRIVATE looks.cpp style.cpp style_painting.cpp)
