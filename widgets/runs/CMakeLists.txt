target_sources(kiln_widgets PRIVATE
    changes_view.cpp difference_view.cpp distribution.cpp distribution_view.cpp roofline_view.cpp run_actions.cpp
    run_list.cpp
    run_text.cpp runs_panel.cpp timings_view.cpp)
