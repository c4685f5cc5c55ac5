kiln_library(ipc
    SOURCES cbor_bounds.cpp child.cpp codec.cpp remote.cpp server.cpp vetting.cpp
    PUBLIC kiln_model PRIVATE nlohmann_json::nlohmann_json)
