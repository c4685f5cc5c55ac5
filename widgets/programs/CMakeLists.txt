target_sources(kiln_widgets PRIVATE
    all_devices_panel.cpp compiler_panel.cpp kernel_figures.cpp listing_view.cpp program_actions.cpp program_drafts.cpp
    program_form.cpp programs_dialog.cpp translation_panel.cpp)
