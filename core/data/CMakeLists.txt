kiln_library(data SOURCES compare.cpp content_store.cpp generate.cpp statistics.cpp PUBLIC kiln_model)
target_include_directories(kiln_data SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
