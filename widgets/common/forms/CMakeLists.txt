target_sources(kiln_widgets PRIVATE
    check_dialog.cpp data_files.cpp draft_dialog.cpp field_tree.cpp fields.cpp init_fields.cpp queues_dialog.cpp)
