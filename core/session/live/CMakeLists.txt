target_sources(kiln_session PRIVATE
    device_list.cpp document.cpp job_queue.cpp launch_edits.cpp session.cpp source_set.cpp)
