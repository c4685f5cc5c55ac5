target_sources(kiln_widgets PRIVATE
    buffer_menu.cpp buffer_page.cpp buffer_pane.cpp buffer_panel.cpp buffer_saver.cpp buffer_view.h navigator.cpp
    positions.cpp references.cpp
    bars/difference_bar.cpp bars/figure_bar.cpp bars/pane_head.cpp bars/search_bar.cpp bars/statistics_bar.cpp
    bars/task_bar.cpp
    table/buffer_model.cpp table/buffer_table.cpp table/cell_copy.cpp table/cell_text.cpp table/element_pages.cpp
    table/table_shape.cpp table/table_view.cpp)
