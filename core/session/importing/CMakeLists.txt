set(readers capture_folder.cpp python.cpp python_syntax.cpp python_values.cpp sim_reader.cpp t1_arguments.cpp
    t1_file.cpp t1_sizes.cpp t1_space.cpp)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/core/formats/importing/)
kiln_library(importing PCH STD
    SOURCES byte_values.cpp draft.cpp from_capture.cpp from_sim.cpp from_t1.cpp import.cpp ${readers}
    PUBLIC kiln_session)
