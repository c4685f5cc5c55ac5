# The screenshots target takes every picture in docs anew.
add_executable(take_screenshots take_screenshots.cpp)
target_link_libraries(take_screenshots PRIVATE kiln_workbench rapidcheck)
target_compile_options(take_screenshots PRIVATE ${kiln_test_options})
target_precompile_headers(take_screenshots REUSE_FROM kiln_widgets_test_headers)
add_dependencies(take_screenshots kiln-worker kiln-lang kiln-instrumenter)
add_custom_target(screenshots
    COMMAND ${CMAKE_COMMAND} -E env QT_QPA_PLATFORM=offscreen $<TARGET_FILE:take_screenshots> ${PROJECT_SOURCE_DIR}/docs
    USES_TERMINAL VERBATIM)
