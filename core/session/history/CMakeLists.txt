target_sources(kiln_session PRIVATE
    capture.cpp catalogue.cpp differences.cpp history_store.cpp line_diff.cpp record_json.cpp restoring.cpp
    retention.cpp run_history.cpp)
target_link_libraries(kiln_session PRIVATE nlohmann_json::nlohmann_json)
