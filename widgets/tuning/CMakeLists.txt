target_sources(kiln_widgets PRIVATE
    group_views.cpp search_form.cpp series_plot.cpp space_form.cpp sweep_view.cpp tune_panel.cpp variant_table.cpp)
