target_sources(kiln_widgets PRIVATE
    name_field.cpp ordering_fields.cpp step_actions.cpp step_form.cpp step_list.cpp step_selection.cpp turn_text.cpp)
