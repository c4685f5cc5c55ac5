target_sources(kiln_session PRIVATE code_reader.cpp code_service.cpp driver_marks.cpp text_map.cpp)
