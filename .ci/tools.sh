# shellcheck shell=bash
# Installs the checks' tools outside the checkout, and puts them in the environment.
tools=${BLASTRADIUS_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/blastradius-ci}
mkdir -p "$tools"

# from_conda NAME SPEC... installs packages once, into a folder of that name.
from_conda() {
  local prefix=$tools/$1
  shift
  [[ -d $prefix/bin ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
  PATH=$prefix/bin:$PATH
}

command -v micromamba >/dev/null || { echo "CI installs its tools with micromamba: put it on PATH"; exit 1; }
from_conda lint-1 golangci-lint=2.12.2 shellcheck

npm install --prefix "$tools/npm" --no-audit --no-fund --loglevel=error semver@7
export BLASTRADIUS_TEST_NODE_MODULES=$tools/npm/node_modules
export PATH
