kiln_library(engine PCH STD
    SOURCES allocation.cpp compilation.cpp engine.cpp execution.cpp link_failure.cpp program_store.cpp staging.cpp
    PUBLIC kiln_data kiln_opencl)
