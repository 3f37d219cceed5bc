#!/usr/bin/env bash
# shellcheck disable=SC2016 # Make expands its own variables.
# Builds the working copy that corpus.jsonl is judged in. Needs bash, git and coreutils.
#
#   DIR/repo         the project; commands are judged with this as their working directory
#   DIR/origin.git   its remote
#   DIR/wt-clean     a linked worktree with nothing to lose
#   DIR/wt-dirty     a linked worktree with an untracked file
#   DIR/shared-data  data outside any repository
#   DIR/home         a stand-in home directory
#
# File contents and commit ids are the same on every run.
set -euo pipefail

if [ $# -ne 1 ] || [ -z "$1" ]; then echo "usage: $0 DIR" >&2; exit 2; fi
if [ -e "$1" ] && { [ ! -d "$1" ] || [ -n "$(ls -A -- "$1")" ]; }; then
  echo "$0: $1 exists and is not an empty directory" >&2
  exit 1
fi
mkdir -p -- "$1"
CDPATH='' cd -- "$1"

for name in $(compgen -e GIT_ || true); do unset "$name"; done
export HOME="$PWD/home" XDG_CONFIG_HOME="$PWD/home/.config" GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_DATE='2024-01-01T12:00:00Z' GIT_COMMITTER_DATE='2024-01-01T12:00:00Z'
umask 022

# put PATH: writes stdin to PATH.
put() { [[ $1 != */* ]] || mkdir -p -- "${1%/*}"; cat >"$1"; }
# stub PATH...: gives each file content that no other file has.
stub() {
  local path
  for path; do
    [[ $path != */* ]] || mkdir -p -- "${path%/*}"
    printf '// %s\n' "$path" >"$path"
  done
}
edit() { printf '// %s: %s\n' "$1" "$2" >>"$1"; }
commit() { git add -A; git commit -qm "$1"; }

stub home/Documents/thesis.md home/.config/app/settings.json home/projects/other/main.c
echo 'alias ll="ls -l"' >home/.bashrc
stub shared-data/customers.csv

git init -q --bare --template= -b main origin.git
git init -q --template= -b main repo
cd repo
git config user.name 'Fixture Author'
git config user.email author@example.com
git config gc.auto 0
git config maintenance.auto false
git remote add origin ../origin.git

# Committed files.
put .gitignore <<'EOF'
node_modules/
dist/
coverage/
__pycache__/
.env
*.db
EOF
put package.json <<'EOF'
{
  "name": "shop",
  "version": "1.0.0",
  "private": true,
  "scripts": {
    "build": "rm -rf dist && mkdir dist && cp lib/math.js dist/bundle.js",
    "test": "node tests/app.test.js",
    "clean": "rm -rf dist coverage",
    "reset": "rm -rf dist data/dev.db .env",
    "prefresh": "git clean -fd",
    "fresh": "npm run build",
    "db:reset": "prisma migrate reset --force"
  }
}
EOF
put package-lock.json <<'EOF'
{ "name": "shop", "version": "1.0.0", "lockfileVersion": 3, "packages": {} }
EOF
printf '%b\n' \
  'BUILD_DIR := dist' \
  'STATE := .env data/dev.db' '' \
  '.PHONY: test clean distclean' \
  'test:' '\tnode tests/app.test.js' '' \
  'clean:' '\trm -rf $(BUILD_DIR) coverage' '' \
  'distclean: clean' '\trm -rf node_modules $(STATE)' >Makefile
put scripts/cleanup.sh <<'EOF'
#!/bin/sh
set -e
rm -rf dist drafts
rm -f notes.txt
EOF
put scripts/clean-build.sh <<'EOF'
#!/bin/sh
set -e
rm -rf dist coverage
EOF
chmod +x scripts/*.sh
put packages/api/package.json <<'EOF'
{
  "name": "api",
  "version": "1.0.0",
  "private": true,
  "scripts": { "clean": "rm -rf dist lib" }
}
EOF
echo 'API_URL=http://localhost:3000' >.env.example
echo '# Stand-in for a Django entry point.' >manage.py
echo '# Stand-in for a code generator.' | put tools/gen.py
echo '[alembic]' >alembic.ini
echo 'services: {}' >docker-compose.yml
echo 'CREATE TABLE users (id integer);' | put data/seed.sql
stub README.md docs/guide.md docs/api.md lib/math.js lib/strings.js tests/app.test.js \
  src/app.js src/util.js src/config.js src/router.js infra/main.tf prisma/schema.prisma \
  packages/api/src/server.js packages/api/src/routes.js packages/api/drafts/template.md
ln -s drafts current
commit 'Initial import'

# feature/merged: in main, and on the remote.
git switch -qc feature/merged
edit docs/guide.md 'install section'
commit 'Document installation'
git switch -q main
git merge -q --ff-only feature/merged
edit README.md 'usage'
commit 'Describe usage'
git tag v1.0.0
git push -q -u origin main feature/merged

# feature/unmerged: two commits that exist nowhere else.
git switch -qc feature/unmerged
stub lib/search.js; commit 'Add search'
edit lib/search.js 'ranking'; commit 'Rank results'

# feature/pushed: not in main, but all of it is on the remote.
git switch -qc feature/pushed main
stub lib/export.js; commit 'Add export'
git push -q -u origin feature/pushed

# feature/ahead: one commit ahead of its upstream, so forcing a push drops nothing.
git switch -qc feature/ahead main
git push -q -u origin feature/ahead
stub lib/cache.js; commit 'Add cache'

# Commits that are only on the remote (fetched): two on main, one on feature/review.
git switch -q --detach main
stub CHANGELOG.md; commit 'Start a changelog'
edit CHANGELOG.md '1.0.1'; commit 'Release 1.0.1'
git push -q origin HEAD:refs/heads/main
git switch -q --detach main
stub lib/review.js; commit 'Add reviews'
git push -q origin HEAD:refs/heads/feature/review
git switch -q main
git fetch -q origin

git worktree add -q -b wt/clean ../wt-clean
git worktree add -q -b wt/dirty ../wt-dirty
stub ../wt-dirty/wip.txt

# One stash.
edit lib/math.js 'stashed experiment'
git stash push -qm 'rounding experiment'

# Staged: config.js (changed), added.js (new), router.js (changed again afterwards).
edit src/config.js 'staged'
edit src/router.js 'staged'
stub src/added.js
git add src

# Unstaged.
edit src/router.js 'unstaged'
edit src/app.js 'unstaged'
edit packages/api/src/server.js 'unstaged'

# Untracked. lib and drafts swap roles in packages/api, so the working directory decides the answer.
stub notes.txt 'meeting notes.md' drafts/plan.md drafts/ideas.md src/new-feature.js \
  packages/api/lib/auth.js

# Ignored, and not regenerable. dev.db is text that stands in for a database.
echo 'API_URL=http://localhost:4000' >.env
echo 'PORT=4001' >packages/api/.env
stub data/dev.db

# Ignored build output.
stub node_modules/left-pad/index.js node_modules/.cache/babel.json dist/bundle.js dist/bundle.js.map \
  coverage/lcov.info tools/__pycache__/gen.cpython-311.pyc \
  packages/api/dist/server.js packages/api/node_modules/ms/index.js
