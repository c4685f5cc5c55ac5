kiln_library(session MOC PCH STD
    SOURCES benchmarking.cpp driver.cpp job.cpp pipeline.cpp run_data.cpp run_watch.cpp
            runner.cpp shipped.cpp source_reader.cpp sources.cpp
            build_options.cpp header_choice.cpp inputs.cpp used_headers.cpp
            targets.cpp building/all_devices.cpp building/binaries.cpp building/builder.cpp building/layout_check.cpp
            building/links.cpp building/listings.cpp building/llvm_ir.cpp building/templates.cpp building/tools.cpp
            building/translations.cpp building/units.cpp
            building/driver_macros.cpp building/feature_check.cpp building/macro_cache.cpp
            building/binary_variables.cpp building/simulated_units.cpp
            planning/buffers.cpp planning/elements.cpp planning/file_data.cpp planning/guess.cpp
            planning/guess_pipeline.cpp planning/guess_values.cpp planning/launch_limits.cpp planning/launches.cpp
            planning/memory_kinds.cpp planning/planner.cpp planning/roles.cpp planning/steps.cpp planning/transfers.cpp
            planning/waits.cpp building/repaired_build.cpp consent.cpp planning/guess_reach.cpp
    PUBLIC kiln_data kiln_formats kiln_ipc Qt6::Gui)
add_subdirectory(assist)
add_subdirectory(debugging)
add_subdirectory(devices)
add_subdirectory(exporting)
add_subdirectory(history)
add_subdirectory(importing)
add_subdirectory(live)
add_subdirectory(tuning)
