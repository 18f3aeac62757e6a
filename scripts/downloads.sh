# shellcheck shell=bash
# What ./dev takes from PyPI, at fixed versions, into the ignored folder .deps.

systemml_version=1.2.0
systemml_sha256=a4a31b1561ccf0c0a542d0e27c30235ae659c18b493e155a8ca95b831521130d
linter_versions=(ruff==0.17.8 mypy==2.5.0 numpy==2.2.6) # NumPy is there for its types
linters=.deps/linters/bin

unpack_systemml() {
    local scratch=$1 name=systemml-$systemml_version
    "$python" -m pip download --quiet --disable-pip-version-check --no-deps --dest "$scratch" \
        "systemml==$systemml_version" &&
        echo "$systemml_sha256  $scratch/$name.tar.gz" | sha256sum --check --quiet &&
        tar -xzf "$scratch/$name.tar.gz" -C "$scratch" &&
        "$python" -m zipfile -e "$scratch/$name/systemml/systemml-java/$name.jar" "$scratch/jar" &&
        mkdir -p .deps/systemml &&
        mv "$scratch/jar/scripts" .deps/systemml/
}

fetch_systemml() {
    [[ -d .deps/systemml/scripts ]] && return
    echo "Downloading Apache SystemML $systemml_version, for its scripts"
    local scratch status=0
    scratch=$(mktemp -d)
    unpack_systemml "$scratch" || status=$?
    rm -rf "$scratch"
    return $status
}

# Apache's own scripts, which the tests run unchanged, and SystemDS itself.
fetch_apache_scripts() {
    fetch_systemml && "$python" scripts/ferry-fetch-scripts --with-jar .deps/systemds/scripts |
        sed -E '/already|^Give/d'
}

fetch_python_linters() {
    local stamp=.deps/linters/versions
    [[ -f $stamp && $(<$stamp) == "${linter_versions[*]}" ]] && return
    echo "Installing into .deps: ${linter_versions[*]}"
    "$python" -m venv .deps/linters
    "$linters/pip" install --quiet --disable-pip-version-check "${linter_versions[@]}"
    echo "${linter_versions[*]}" >$stamp
}
