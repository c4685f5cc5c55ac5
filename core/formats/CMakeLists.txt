kiln_library(formats PCH STD
    SOURCES assembler_log.cpp benchmark_file.cpp benchmark_json.cpp build_log.cpp data_file.cpp device_binary.cpp
    device_export.cpp device_json.cpp
            driver_binary.cpp files.cpp includes.cpp json_reading.cpp json_tree.cpp spirv.cpp trace.cpp trace_tracks.cpp
            directives.cpp exporting/source_tree.cpp file_writing.cpp outputs.cpp own_files.cpp conditions.cpp
            new_files.cpp tuning_export.cpp tuning_json.cpp workspace_reader.cpp workspace_writer.cpp
    PUBLIC kiln_model
    PRIVATE Qt6::Core nlohmann_json::nlohmann_json)
add_subdirectory(data)
