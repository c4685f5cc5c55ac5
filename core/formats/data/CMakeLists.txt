target_sources(kiln_formats PRIVATE
    arrays.cpp contents.cpp convert.cpp fields.cpp mapping.cpp npy.cpp picture.cpp plain_lines.cpp pnm.cpp
    python_literal.cpp saving.cpp saving_png.cpp table_cells.cpp table_reading.cpp table_rows.cpp table_survey.cpp
    own_tables.cpp pandas_header.cpp)
target_link_libraries(kiln_formats PRIVATE Qt6::Gui LibCsv)
