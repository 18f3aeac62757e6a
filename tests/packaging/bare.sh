#!/usr/bin/env bash
# bare.sh BUILD_FOLDER: builds and tests Ferry as if there were only a C compiler and CMake.
build=$(realpath -m "$1")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

# The real headers may be installed, so these get in their way.
mkdir -p "$build/absent/CL"
for header in cblas.h lapacke.h zlib.h json.h cmocka.h CL/cl.h; do
    file=$build/absent/$header
    [[ -f $file ]] || echo "#error a bare build has no $header" >"$file"
done
little=(-DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,OpenCL,CLBlast,CUDAToolkit,Python3}"=ON"
    -DFERRY_OPENCL_INCLUDE_DIR=OFF -DNVCC=OFF -DCMAKE_CXX_COMPILER=NOTFOUND
    -DCMAKE_C_STANDARD_INCLUDE_DIRECTORIES="$build/absent" --no-warn-unused-cli)

refuses 'libferry-matrix needs' cmake -S "$checkout" -B strict "${little[@]}"

cmake -S "$checkout" -B "$build" "${little[@]}" "${unoptimized[@]}" \
    -DFERRY_BARE=ON -DFERRY_TESTS=ON -DFERRY_WERROR="${FERRY_WERROR:-OFF}" \
    -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF >printed 2>&1 || fail "$(<printed)"
[[ $(grep -c 'has a substitute for' printed) == 5 ]] || fail "too little was said: $(<printed)"
cmake --build "$build"
(cd "$build" && ctest --output-on-failure)

ferry=$build/ferry
"$ferry" -s 'write(seq(1, 3), "x.csv", format="csv")'
refuses 'built without json-c' "$ferry" -s 'print(sum(read("x.csv")))'
refuses 'built without json-c' "$ferry" report x.json
rm x.csv.mtd
prints 6.0 "$ferry" -s 'print(sum(read("x.csv")))'
refuses 'built without zlib' "$ferry" -s 'write(seq(1, 3), "y.csv.gz", format="csv")'
prints '' find . -name 'y.*' -o -name '*.tmp'
gzip x.csv
refuses 'built without zlib' "$ferry" -s 'print(sum(read("x.csv.gz")))'
