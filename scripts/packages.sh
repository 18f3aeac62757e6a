# shellcheck shell=bash
# The system packages that ./dev needs, by their names in Debian and Ubuntu.

bare_packages=(gcc libc6-dev make cmake)
build_packages=("${bare_packages[@]}" pkg-config opencl-c-headers libopenblas-dev liblapacke-dev
    zlib1g-dev libjson-c-dev libsleef3)
device_packages=(ocl-icd-libopencl1 pocl-opencl-icd)
test_packages=(g++ libcmocka-dev ocl-icd-opencl-dev dataset-fashion-mnist python3-numpy
    python3-scipy python3-sklearn time
    python3-pytest python3-pip locales libclblast-dev gfortran git groff-base oclgrind)
conformance_packages=(default-jre-headless dataset-fashion-mnist python3-numpy python3-sklearn
    python3-pytest python3-pip)
deb_packages=(dpkg-dev file)
bench_packages=(python3-pandas python3-scipy libclblast-dev ocl-icd-opencl-dev g++ libviennacl-dev
    libstarpu-dev time)
fuzz_packages=(clang libclang-rt-dev g++ libcmocka-dev ocl-icd-opencl-dev)
lint_packages=(clang-format clang-tidy shellcheck python3-venv)

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# The Python that those packages serve, which need not be the first on the path.
python=python3
if has_apt; then
    python=/usr/bin/python3
fi

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# require PACKAGE...: installs those that are missing or, without apt, lists them all.
require() {
    if ! has_apt; then
        echo "If what follows fails, install your system's equivalents of these Debian packages:"
        printf '  %s\n' "$@"
        return
    fi
    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing: ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root. Run, as root: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    # One unreachable source need not stop an install that the others can serve.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
