target_sources(kiln_session PRIVATE
    check.cpp debug_run.cpp debug_session.cpp device_comparison.cpp first_nan.cpp inquiry.cpp moments.cpp overruns.cpp
    happens_before.cpp queue_races.cpp simulation.cpp stepped_run.cpp)
