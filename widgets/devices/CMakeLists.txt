target_sources(kiln_widgets PRIVATE
    bar_list.cpp ceilings_view.cpp comparison_view.cpp device_actions.cpp device_browser.cpp device_chooser.cpp
    device_dialogs.cpp device_tree.cpp devices_panel.cpp drivers_view.cpp objects_view.cpp property_view.cpp
    summary_card.cpp)
