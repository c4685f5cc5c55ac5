target_sources(kiln_session PRIVATE
    data_service.cpp scan_scheduler.cpp
    device_list.cpp disk_copy.cpp disk_watcher.cpp document.cpp job_queue.cpp launch_edits.cpp recovery.cpp
    recovery_file.cpp session.cpp source_set.cpp
    buffer_edits.cpp data_edits.cpp param_edits.cpp references.cpp value_edits.cpp
    new_steps.cpp queue_edits.cpp step_edits.cpp step_paths.cpp step_text.cpp turns.cpp)
