kiln_library(engine PCH STD SOURCES engine.cpp execution.cpp program_store.cpp staging.cpp PUBLIC kiln_data kiln_opencl)
