#!/usr/bin/env bash
# routes.sh ROUTE BUILD_FOLDER: gets Ferry by one route, as a user would, and builds on it.
route=$1
build=$(realpath "$2")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
cp -r "$checkout/tests/packaging/user" .

# Under a prefix that the build has never heard of.
install_and_move() {
    cmake --install "$build" --prefix "$scratch/first" >/dev/null
    mv first prefix
    libdir=$(dirname "$(find "$scratch/prefix" -name libferry.a)")
}

is_static() {
    [[ $(objdump -p "$1") != *libferry* ]] || fail "$1 needs a shared libferry"
}

# build_user [CMAKE_OPTION...]
build_user() {
    cmake -S user -B out "$@"
    cmake --build out
    local library
    for library in ferry matrix; do
        prints 42 out/uses_$library
        prints 42 out/uses_${library}-static
        is_static out/uses_${library}-static
    done
}

# run_demo PREFIX
run_demo() {
    prints 5050.0 "$1/bin/ferry" -s 'print(sum(seq(1, 100)))'
    refuses 'SHA-256' "$1/bin/ferry-fetch-scripts" --wheel /dev/null scripts
    [[ $(ldd "$1/bin/ferry" | grep -c "libferry.* => $1/") == 2 ]] ||
        fail "ferry does not use the libraries under $1"
    [[ -d /usr/share/datasets/fashion-mnist ]] || skip "dataset-fashion-mnist is not installed"
    "$1/bin/ferry" -f "$1/share/ferry/fashion.dml" -nvargs iterations=3 | tee printed
    grep -Eq '^Test accuracy: 0\.[6-9]' printed || fail "the demo has learnt too little"
}

route_symbols() {
    install_and_move
    local library exported
    for library in "$libdir"/libferry{,-matrix}; do
        [[ $(objdump -p "$library.so") =~ SONAME\ +${library##*/}\.so\.0 ]] || fail "no soname"
        exported=$(nm -D --defined-only "$library.so" | awk '{ print $3 }' | sort)
        [[ $exported == ferry_* ]] || fail "$library.so exports $exported"
        ! grep -v ^ferry_ <<<"$exported" || fail "$library.so exports those"
        nm -g --defined-only "$library.a" | awk 'NF == 3 { print $3 }' | sort |
            diff - <(echo "$exported") || fail "$library.a and .so export different names"
    done
}

route_cmake() {
    install_and_move
    build_user -DCMAKE_PREFIX_PATH="$scratch/prefix"
}

route_command() {
    install_and_move
    run_demo "$scratch/prefix"
}

route_pkg_config() {
    need pkg-config
    install_and_move
    # Nothing else is on this path, so no other project's file can be needed.
    export PKG_CONFIG_LIBDIR=$libdir/pkgconfig
    local module flags
    for module in ferry ferry-matrix; do
        read -ra flags < <(pkg-config --cflags --libs $module)
        "${CC:-cc}" "user/uses_${module#*-}.c" -o shared "${flags[@]}"
        prints 42 env LD_LIBRARY_PATH="$libdir" ./shared
    done
    rm "$libdir"/*.so*
    for module in ferry ferry-matrix; do
        read -ra flags < <(pkg-config --static --cflags --libs $module)
        "${CC:-cc}" "user/uses_${module#*-}.c" -o static "${flags[@]}"
        prints 42 ./static
    done
    [[ -f $("${CC:-cc}" -print-file-name=libopenblas.a) ]] || skip "-static needs libopenblas.a"
    "${CC:-cc}" -static user/uses_matrix.c -o static "${flags[@]}"
    prints 42 ./static
}

route_fetch_content() {
    need git
    # The working tree and not the last commit, which may be older, or absent.
    git init --quiet --initial-branch=main origin
    cp -r "$checkout"/{CMakeLists.txt,cmake,include,src} origin
    git -C origin add .
    git -C origin -c user.name=Test -c user.email=test@example.org -c commit.gpgSign=false \
        commit --quiet -m Ferry
    local options=(-DFERRY_URL="file://$scratch/origin" "${unoptimized[@]}")

    # Without the matrix library's dependencies, a user gets libferry and an explanation.
    cmake -S user -B out "${options[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON | tee printed
    grep -q 'Ferry::matrix is left out' printed || fail "nothing was said of Ferry::matrix"
    cmake --build out
    prints 42 out/uses_ferry
    refuses 'libferry-matrix needs' cmake out -DFERRY_MATRIX=ON

    build_user -DFERRY_MATRIX=AUTO -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=OFF
    prints '' find out -type f \( -name ferry -o -name 'example-*' -o -name compile_commands.json \)
    cmake --install out --prefix prefix
    [[ ! -e prefix ]] || fail "Ferry joined its parent's installation"
}

route_deb() {
    need dpkg-shlibdeps dpkg-deb file
    cpack --config "$build/CPackConfig.cmake" -B "$scratch/packed"
    local package depends
    depends=$(dpkg-deb --field packed/ferry_*.deb Depends)
    for package in libc6 libopenblas0 liblapacke zlib1g libjson-c; do
        [[ $depends == *$package* ]] || fail "$package is not among $depends"
    done
    [[ $depends != *opencl* ]] || fail "a driver is among $depends"

    dpkg-deb --extract packed/ferry_*.deb root
    ls root/usr/share/{man/man1/ferry{,-fetch-scripts}.1,doc/ferry/{README.md,LICENSE,docs/install.md}}
    build_user -DCMAKE_PREFIX_PATH="$scratch/root/usr"
    run_demo "$scratch/root/usr"
}

"route_${route//-/_}"
