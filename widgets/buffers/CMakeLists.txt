target_sources(kiln_widgets PRIVATE
    buffer_model.cpp buffer_panel.cpp buffer_table.cpp buffer_view.h table_shape.cpp)
