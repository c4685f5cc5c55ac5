target_sources(kiln_session PRIVATE)
