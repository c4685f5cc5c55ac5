target_sources(kiln_widgets PRIVATE
    auto_shading.cpp bins.cpp chart_view.cpp controls.cpp group_grid.cpp histogram_view.cpp
    image_canvas.cpp image_plane.cpp image_refresh.cpp image_view.cpp line_plot.cpp picture.cpp plot_view.cpp
    plotter.cpp questions.cpp scatter_plot.cpp tiles.cpp viewport.cpp work_groups.cpp)
