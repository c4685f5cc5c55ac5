target_sources(kiln_widgets PRIVATE
    event_text.cpp lanes.cpp lanes_view.cpp overview_strip.cpp row_painter.cpp split_bar.cpp strip.cpp summary_table.cpp
    text_cache.cpp time_window.cpp timeline_index.cpp timeline_menu.cpp timeline_panel.cpp timeline_saver.cpp
    timeline_state.cpp)
