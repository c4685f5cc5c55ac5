#!/usr/bin/env bash
# Makes a Debian package of each install component. The deb target runs it:
# pack.sh BUILD-FOLDER VERSION MAINTAINER CLANG-VERSION QT-PLUGIN-FOLDER
set -euo pipefail
shopt -s nullglob
umask 022

here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
build=$1 version=$2 maintainer=$3 clang=$4 qt_plugins=$5
compiled_in=(libcli11-dev libdtl-dev libfmt-dev librandom123-dev nlohmann-json3-dev)

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "The Debian packages need dpkg's tools. Run: installer/bootstrap setup dpkg-dev" >&2
    exit 1
fi

package_of() {
    dpkg-query --search "$(readlink -f -- "$1")" | cut -d : -f 1
}

# The names of these packages differ between releases.
spirv=$(apt-cache pkgnames llvm-spirv- | sed 's/.*-//' | sort -n | tail -n 1)
release_variables=(
    "-Vclang:Version=$clang"
    "-Vspirv:Version=${spirv:-$clang}"
    "-Vstdlib:Depends=$(package_of "$(g++ -print-file-name=libstdc++.a)")"
    "-Vsvg:Depends=$(package_of "$qt_plugins/iconengines/libqsvgicon.so")"
)

# dpkg's tools work in what looks like a source package.
describe_source() {
    mkdir debian
    awk -v maintainer="$maintainer" '{ print } /^Source:/ { print "Maintainer: " maintainer }' "$here/control" \
        >debian/control
    printf 'kiln (%s) unstable; urgency=medium\n\n  * Kiln %s.\n\n -- %s  %s\n' "$version" "$version" "$maintainer" \
        "$(date --utc --rfc-email --date "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")" >debian/changelog
}

stage() {
    local package=$1 usr=debian/$1/usr library
    local doc=$usr/share/doc/$package
    DESTDIR=$PWD/debian/$package cmake --install "$build" --prefix /usr --component "$package" >/dev/null
    find "$usr" -type f \( -path '*/usr/bin/*' -o -path '*/usr/lib/*' \) \
        -exec strip --strip-unneeded --remove-section=.comment {} +
    gzip -9 --no-name --recursive "$usr/share/man"
    install -D -m 644 "$here/copyright" "$doc/copyright"
    gzip -9 --no-name <debian/changelog >"$doc/changelog.gz"
    [[ ! -d $usr/share/kiln/manual ]] || ln -s ../../kiln/manual "$doc/manual"
    if [[ $package == kiln-worker ]]; then # every installation has this one
        for library in "${compiled_in[@]}"; do
            install -D -m 644 "/usr/share/doc/$library/copyright" "$doc/compiled-in/$library"
        done
    fi
}

pack() {
    local package=$1 root=debian/$1 variables=-Tdebian/$1.substvars
    local programs
    mapfile -t programs < <(find "$root" -type f \( -perm -u+x -o -name kiln-recorder.so \))
    mkdir "$root/DEBIAN"
    dpkg-shlibdeps "$variables" "${programs[@]}"
    dpkg-gencontrol "$variables" "${release_variables[@]}" "-p$package" "-P$root"
    (cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
    dpkg-deb --root-owner-group --build "$root" "$build"
}

rm -rf -- "$build/debian-stage"
mkdir -- "$build/debian-stage"
cd -- "$build/debian-stage"
describe_source
for package in kiln-worker kiln-cli kiln; do
    stage "$package"
    pack "$package"
done
