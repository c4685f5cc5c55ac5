target_sources(kiln_widgets PRIVATE welcome_card.cpp welcome_page.cpp)
