# The portable target: an archive of the programs that runs from any folder on a machine with no Qt.

set(kiln_archive kiln-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
add_custom_target(portable
    COMMAND ${CMAKE_COMMAND}
        -DNAME=${kiln_archive}
        -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
        -DBUILD_DIR=${PROJECT_BINARY_DIR}
        -DPLUGIN_DIR=${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}
        -DOPENCL_LOADER=${OpenCL_LIBRARY}
        -DCLANG_VERSION=${KILN_CLANG_VERSION}
        -P ${PROJECT_SOURCE_DIR}/installer/portable/pack.cmake
    COMMENT "Packing ${kiln_archive}.tar.xz"
    USES_TERMINAL VERBATIM)
add_dependencies(portable programs)
