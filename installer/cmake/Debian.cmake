# The deb target: a Debian package for each install component.

set(KILN_DEB_MAINTAINER "Kiln maintainers <maintainers@kiln.invalid>" CACHE STRING
    "The Maintainer field of the Debian packages; the default's address takes no mail")
add_custom_target(deb
    COMMAND ${PROJECT_SOURCE_DIR}/installer/debian/pack.sh
        ${PROJECT_BINARY_DIR} ${PROJECT_VERSION} ${KILN_DEB_MAINTAINER}
        ${KILN_CLANG_VERSION} ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}
    COMMENT "Packing the Debian packages"
    USES_TERMINAL VERBATIM)
add_dependencies(deb programs)
