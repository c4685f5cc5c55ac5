# What is installed where. The programs find each other and their data by relative paths, so the folders are fixed and
# a prefix can be moved. Each component is named for its Debian package, and needs the ones before it.

# A man page's options come from the program's own help.
set(kiln_man_dir ${PROJECT_BINARY_DIR}/man)
foreach(page kiln.1 kiln-cli.1 kiln-worker.1 kiln.5)
    cmake_path(GET page STEM program)
    set(template ${PROJECT_SOURCE_DIR}/installer/man/${page}.in)
    set(writer ${PROJECT_SOURCE_DIR}/installer/man/write_page.sh)
    add_custom_command(OUTPUT ${kiln_man_dir}/${page}
        COMMAND ${writer} ${template} $<TARGET_FILE:${program}> ${PROJECT_VERSION} ${kiln_man_dir}/${page}
        DEPENDS ${writer} ${template} ${program}
        VERBATIM)
    list(APPEND kiln_man_pages ${kiln_man_dir}/${page})
endforeach()

# All that is installed, and none of the tests.
add_custom_target(programs ALL DEPENDS ${kiln_man_pages})
add_dependencies(programs kiln kiln-cli kiln-worker kiln-lang kiln-instrumenter)

# A libclang or Qt from outside the system's folders must still be found.
set_target_properties(kiln kiln-cli kiln-worker kiln-lang kiln-instrumenter PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME kiln-worker)
install(TARGETS kiln-worker DESTINATION bin)
install(TARGETS kiln_recorder DESTINATION lib/kiln)
install(FILES ${kiln_man_dir}/kiln-worker.1 DESTINATION share/man/man1)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME kiln-cli)
install(TARGETS kiln-cli DESTINATION bin)
install(TARGETS kiln-lang kiln-instrumenter DESTINATION lib/kiln)
install(DIRECTORY resources/examples DESTINATION share/kiln)
install(DIRECTORY docs/ DESTINATION share/kiln/manual FILES_MATCHING PATTERN *.md PATTERN *.png)
install(FILES resources/schema/workspace.schema.json DESTINATION share/kiln)
install(FILES ${kiln_man_dir}/kiln-cli.1 DESTINATION share/man/man1)
install(FILES ${kiln_man_dir}/kiln.5 DESTINATION share/man/man5)
install(FILES installer/completion/kiln-cli.sh DESTINATION share/bash-completion/completions RENAME kiln-cli)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME kiln)
install(TARGETS kiln DESTINATION bin)
install(DIRECTORY resources/templates DESTINATION share/kiln)
install(FILES resources/icons/kiln.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES installer/desktop/kiln.desktop DESTINATION share/applications)
install(FILES installer/desktop/kiln.xml DESTINATION share/mime/packages)
install(FILES installer/desktop/local.kiln.Kiln.metainfo.xml DESTINATION share/metainfo)
install(FILES ${kiln_man_dir}/kiln.1 DESTINATION share/man/man1)
install(FILES installer/completion/kiln.sh DESTINATION share/bash-completion/completions RENAME kiln)
