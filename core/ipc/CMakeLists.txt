kiln_library(ipc PCH STD
    SOURCES cbor_bounds.cpp child.cpp codec.cpp remote.cpp server.cpp vetting.cpp vetting_steps.cpp
    PUBLIC kiln_model PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(codec.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # slow enough alone
