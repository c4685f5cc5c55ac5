target_sources(kiln_session PRIVATE advice.cpp ceilings.cpp setup.cpp)
target_link_libraries(kiln_session PRIVATE nlohmann_json::nlohmann_json)
