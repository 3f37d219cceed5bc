# shellcheck shell=bash
# Installs the checks' tools outside the checkout, and puts them in the environment.
tools=${BLASTRADIUS_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/blastradius-ci}
mkdir -p "$tools"

# from_debian PACKAGE... installs those that are missing.
from_debian() {
  dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | grep --quiet --invert-match '^installed$' || return 0
  local root=()
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update --quiet=2
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 "$@"
}

# once NAME COMMAND... runs the command, unless the same one has already filled the folder of that name.
once() {
  local stamp=$tools/$1.done folder=$tools/$1
  shift
  [[ -f $stamp && $(<"$stamp") == "$*" ]] && return
  rm -rf "$folder" "$stamp"
  "$@"
  echo "$*" >"$stamp"
}

command -v micromamba >/dev/null || { echo "CI installs its tools with micromamba: put it on PATH"; exit 1; }
from_debian chromium tmux postgresql shellcheck systemd jq gcc
# A real registry, and a client that fills it and writes Docker's archives.
from_debian docker-registry skopeo
# Maven is the oracle for resolving POMs, and these are the libraries that it is asked about.
from_debian maven libmaven-dependency-plugin-java junit4 libhttpclient-java libspring-web-java libjackson2-databind-java
# The package managers that `fix` is tested with. The others come from conda-forge and npm.
from_debian bundler composer
command -v cargo >/dev/null || from_debian cargo
once conda micromamba create --yes --quiet --prefix "$tools/conda" --channel conda-forge \
  golangci-lint=2.12.2 actionlint goreleaser nodejs=24 uv poetry
PATH=$tools/conda/bin:$PATH

once npm npm install --prefix "$tools/npm" --no-audit --no-fund --loglevel=error \
  semver@7 typescript@5 @biomejs/biome@2 @modelcontextprotocol/inspector@2.19.0 \
  @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102
# Both Yarns have a program of one name, so these stay off PATH.
once managers npm install --prefix "$tools/managers" --no-audit --no-fund --loglevel=error pnpm@10 yarn@1 @yarnpkg/cli-dist@4 bun@1
export BLASTRADIUS_TEST_MANAGERS=$tools/managers/node_modules
export BLASTRADIUS_TEST_NODE_MODULES=$tools/npm/node_modules
export BLASTRADIUS_TEST_YAML=$tools/npm/node_modules
export PATH=$PATH:$tools/npm/node_modules/.bin
