kiln_library(ipc SOURCES child.cpp codec.cpp server.cpp PUBLIC kiln_model PRIVATE nlohmann_json::nlohmann_json)
