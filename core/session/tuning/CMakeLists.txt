target_sources(kiln_session PRIVATE
    final.cpp forest.cpp journal.cpp lane.cpp local_sizes.cpp proposer.cpp search_files.cpp space.cpp space_spec.cpp
    sweep.cpp tuner.cpp tuning.cpp variant_queue.cpp variants.cpp)
