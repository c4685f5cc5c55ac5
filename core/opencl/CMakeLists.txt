kiln_library(opencl PCH STD
    SOURCES api.cpp discovery.cpp mapping.cpp memory.cpp platform.cpp program.cpp queue.cpp quirks.cpp
            properties/device_table.cpp properties/objects.cpp properties/properties.cpp properties/table.cpp
    PUBLIC kiln_model OpenCL::OpenCL
    PRIVATE ${CMAKE_DL_LIBS})
