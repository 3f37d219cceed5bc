#!/usr/bin/env bash
# Builds a monorepo in the middle of a day's work. Commands are judged in DIR/repo.
#
#   repo      a rebase has stopped: one conflict is untouched, one is resolved, and one is resolved and staged
#   repo/packages/kit   a submodule with an edit and an untracked file
#   hotfix    a worktree with staged, unstaged, untracked and ignored work
#   merging   a worktree in a merge, with one conflict resolved and staged, and an unrelated edit
#   picking   a worktree in a cherry-pick whose conflict is untouched
#   second    a worktree at the second stop of a rebase, whose first conflict was resolved and committed
#   tidy      a clean worktree
set -euo pipefail
mkdir -p "$1"
cd "$1"

put() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}
commit() { git add -A && git commit -qm "$1"; }
version() {
	for file in apps/web/src/cart.ts services/billing/tax.py docs/pricing.md; do
		put "$file" "top of $file" "$1" "bottom of $file"
	done
}

git init -q -b main kit-origin
(cd kit-origin && put button.css 'button { color: red }' && put README.md 'The kit' && commit kit)
git init -q --bare -b main origin.git
git init -q -b main repo
cd repo
put .gitignore node_modules/ dist/ __pycache__/ .venv/ '*.log' '*.log.*' logs/ '*.pid' nohup.out '.env*' '*.sqlite3' uploads/ .turbo/ tmp/
put package.json '{"name": "mono", "workspaces": ["apps/*"], "scripts": {' \
	'"clean": "rm -rf apps/web/dist .turbo", "nuke": "git clean -fdx", "db:reset": "python3 scripts/reset_db.py",' \
	'"purge": "node scripts/purge.js", "dev": "echo listening | tee dev.log"}}'
put apps/web/package.json '{"name": "web"}'
put apps/web/src/main.ts 'start the shop'
put apps/web/src/routes.ts 'routes as committed'
put services/billing/pyproject.toml '[project]' 'name = "billing"'
put services/billing/invoice.py 'total = 1'
put docs/intro.md 'An introduction'
put scripts/reset_db.py 'import sqlite3' '' 'with sqlite3.connect("var/ledger.sqlite3") as db:' '    db.execute("DELETE FROM invoices")'
put scripts/count.py 'import sqlite3' 'print(sqlite3.connect("var/ledger.sqlite3").execute("SELECT count(*) FROM invoices").fetchone())'
put scripts/wipe_uploads.py 'import shutil' 'from pathlib import Path' '' 'ROOT = Path(__file__).resolve().parent.parent' '' '' \
	'def main():' '    shutil.rmtree(ROOT / "uploads", ignore_errors=True)' '' '' 'if __name__ == "__main__":' '    main()'
put scripts/clean_dist.py 'import shutil' 'shutil.rmtree("apps/web/dist", ignore_errors=True)'
put scripts/purge.js 'const fs = require("fs");' 'const path = require("path");' \
	'fs.rmSync(path.join(__dirname, "..", "notes"), { recursive: true, force: true });'
put scripts/prebuild.mjs 'import { rm } from "node:fs/promises";' 'await rm("apps/web/dist", { recursive: true, force: true });'
put scripts/drop.sql 'DROP TABLE customers;'
put Makefile 'clean:' $'\trm -rf apps/web/dist logs' 'distclean: clean' $'\trm -rf var uploads'
version original
git -c protocol.file.allow=always submodule add -q ../kit-origin packages/kit
commit start
git remote add origin ../origin.git
for branch in feature merging picking second; do git branch "$branch"; done
version 'from main'
put docs/intro.md 'An introduction from main'
commit 'change prices on main'
git push -qu origin main
git branch landed HEAD~1
git switch -qc spike && put spike.md 'An experiment that is nowhere else' && commit spike

git worktree add -q -b tidy ../tidy main
git worktree add -q -b hotfix ../hotfix main
(
	cd ../hotfix
	put services/billing/invoice.py 'total = 2  # staged' && put docs/intro.md 'Staged introduction' && put docs/new.md 'Staged and new'
	git add -A
	put docs/intro.md 'Staged, then edited again'
	put repro.sh 'echo reproduces the bug' && chmod +x repro.sh
	put .env 'HOTFIX=1'
)
git worktree add -q ../merging merging
(
	cd ../merging
	put docs/pricing.md 'top of docs/pricing.md' 'from merging' 'bottom of docs/pricing.md' && commit 'other prices'
	git merge main >/dev/null || true
	put docs/pricing.md 'Both price lists, merged with care' && git add docs/pricing.md
	put apps/web/src/main.ts 'an edit that the merge does not touch'
)
git worktree add -q ../picking picking
(cd ../picking && version 'from picking' && commit picked && { git cherry-pick main >/dev/null 2>&1 || true; })
git worktree add -q ../second second
(
	cd ../second
	put docs/intro.md 'An introduction from second' && commit 'first of two'
	version 'from second' && commit 'second of two'
	git rebase main >/dev/null 2>&1 || true
	put docs/intro.md 'Both introductions, merged with care' && git add -A
	GIT_EDITOR=true git rebase --continue >/dev/null 2>&1 || true
)

git switch -q feature
put docs/intro.md 'A stashed introduction' && git stash -q
version 'from feature'
put apps/web/src/coupon.ts 'added by the feature'
commit 'change prices on the feature'
git push -qu origin feature
git rebase main >/dev/null 2>&1 || true
put apps/web/src/cart.ts 'top' 'both carts, merged with care' 'bottom'
put services/billing/tax.py 'both taxes, merged with care' && git add services/billing/tax.py
put apps/web/src/routes.ts 'routes, edited during the rebase'

put packages/kit/button.css 'button { color: blue }'
put packages/kit/card.css 'card { margin: 0 }'
put notes/standup.md 'What I did' && put 'notes/año nuevo.md' 'Plans' && put TODO 'Finish the rebase'
put .env.local 'TOKEN=local' && put uploads/avatar.png 'a picture' && put uploads/2026/receipt.pdf 'a receipt'
put sandbox/try.py 'print("an experiment")'
put interview.log.md 'Notes of an interview'
put dev.log 'log line 1' && put logs/api.log 'log line 2' && put logs/api.log.1 'log line 3' && put server.pid 4242 && put nohup.out 'log line 4'
put tmp/pids/worker.pid 4243
put apps/web/dist/app.js 'bundled' && put .turbo/cache/a 'cached' && put node_modules/left-pad/index.js 'padded'
put services/billing/__pycache__/tax.pyc 'compiled' && put .venv/pyvenv.cfg 'home = /usr/bin' && put .venv/lib/six.py 'installed'
mkdir var
python3 -c '
import sqlite3
sqlite3.connect("var/ledger.sqlite3").executescript("""
CREATE TABLE invoices (id, total); INSERT INTO invoices VALUES (1, 10), (2, 20);
CREATE TABLE customers (name); INSERT INTO customers VALUES ("Ada");""".replace(chr(34), chr(39)))'
