kiln_library(opencl PCH STD
    SOURCES api.cpp discovery.cpp mapping.cpp memory.cpp platform.cpp program.cpp properties.cpp property_table.cpp
            queue.cpp quirks.cpp
    PUBLIC kiln_model OpenCL::OpenCL
    PRIVATE ${CMAKE_DL_LIBS})
