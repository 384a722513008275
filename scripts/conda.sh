# Sourced by the test scripts. `conda_tools NAME PACKAGE...` installs into .cache/NAME once, and puts that on the path.
conda_tools() {
  local prefix="$PWD/.cache/$1"
  if [ "$(cat "$prefix/packages" 2>/dev/null)" != "${*:2}" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}"
    echo "${*:2}" >"$prefix/packages"
  fi
  export PATH="$prefix/bin:$PATH"
}
