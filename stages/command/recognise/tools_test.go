package recognise

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

type follower func(shell.Line, time.Time) bool

// expectEffects describes what each line does: the paths that it destroys, "risk:" and "db:" for those saved first, and "held" for a hazard.
func expectEffects(t *testing.T, follow follower, files, effects map[string]string) {
	t.Helper()
	repo := gittest.New(t)
	repo.Commit(map[string]string{"app/a": "a", "my notes/b": "b", "src/components/ui/button.tsx": "c", ".env.local": "d", "dev.db": "e"})
	repo.Write(files)
	dir, err := filepath.EvalSymlinks(repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range effects {
		w := world.New(t.Context(), os.DevNull, world.Answers{})
		follow(shell.Line{Text: line, Dir: dir, World: w, Getenv: func(string) string { return "" }, Assume: maybe}, time.Time{})
		var got []string
		add := func(label string, paths ...string) {
			for _, path := range paths {
				if relative, err := filepath.Rel(dir, path); err == nil {
					got = append(got, label+filepath.ToSlash(relative))
				}
			}
		}
		for _, casualty := range w.Casualties {
			add("", casualty.Node.Origin)
		}
		add("risk:", w.AtRisk...)
		add("db:", w.Databases...)
		if len(w.Hazards) > 0 {
			got = append(got, "held")
		}
		if got := strings.Join(slices.Compact(got), ", "); got != want || w.Err != nil {
			t.Errorf("%s\ngot %q, want %q (%v)", line, got, want, w.Err)
		}
	}
}

func TestGenerators(t *testing.T) {
	expectEffects(t, Follow, map[string]string{"app/a": "edited", "create-user": "#!/bin/sh\nrm dev.db\n"}, map[string]string{
		"./create-user --force":                                    "dev.db",
		"npm create vite -- --overwrite":                           "risk:.",
		"pg_dump --clean -d app":                                   "",
		"npx create-vite app --overwrite":                          "app/a",
		"npm create vite@latest app -- --template vue --overwrite": "app/a",
		"cd app && pnpm create vite . --overwrite":                 "app/a",
		"yarn create vue --force app":                              "app/a",
		"npm create vite@latest app":                               "",
		"npm create vite@latest fresh -- --overwrite":              "",
		`npx create-vite "$(pick)" --overwrite`:                    "held",
		"npm init -y --force":                                      "",
		"npx degit user/repo app --force":                          "app/a",
		"cd app; npx degit -f user/repo":                           "app/a",
		"npx degit user/repo app":                                  "",
		"npx nuxi@latest init app --force":                         "app/a",
		"hugo new site app --force":                                "app/a",
		"copier copy --overwrite gh:a/b app":                       "app/a",
		"python3 -m venv --clear app":                              "app/a",
		"uv venv --clear app":                                      "app/a",
		"python3 -m venv app":                                      "",
		"npx vite build --outDir app --emptyOutDir":                "app/a",
		"npx shadcn@latest add button --overwrite":                 "src/components/ui/button.tsx, risk:.",
		"pnpm dlx shadcn add card -o":                              "risk:.",
		"npx shadcn add button":                                    "",
		"vercel env pull":                                          ".env.local",
		"npx vercel env pull .env.preview --yes":                   "",
		"eas env:pull":                                             ".env.local",
		"gh pr checkout 12 --force":                                "app/a",
		"gh pr checkout 12":                                        "",
		"tool init --force":                                        "risk:.",
		"tool render -o app/a":                                     "risk:app/a",
		"tool --force --dry-run":                                   "",
		"tool build -f config.yml":                                 "",
	})
}

func TestSQLInCode(t *testing.T) {
	expectEffects(t, Follow, nil, map[string]string{
		`node -e "require('better-sqlite3')('dev.db').exec('DROP TABLE users')"`:                                             "db:dev.db, held",
		`node -e "const {DatabaseSync} = require('node:sqlite'); new DatabaseSync('dev.db').prepare('DELETE FROM a').run()"`: "db:dev.db, held",
		`node -e "const db = new (require('sqlite3').Database)('dev.db'); db.run('DELETE FROM a')"`:                          "db:dev.db, held",
		`node -e "await new Pool().query('TRUNCATE users')"`:                                                                 "held",
		"node -e 'await prisma.$executeRaw`DELETE FROM users`'":                                                              "held",
		`python -c "create_engine('sqlite:///dev.db').connect().execute(text('DROP TABLE a'))"`:                              "db:dev.db, held",
		`python -c "psycopg2.connect(url).cursor().execute('UPDATE a SET b = 1')"`:                                           "held",
		`python -c "sqlite3.connect('dev.db').execute('UPDATE a SET b = 1 WHERE c = 2')"`:                                    "db:dev.db",
		`python -c "sqlite3.connect('dev.db').execute('SELECT 1')"`:                                                          "",
		`python -c "agent.run('delete the old drafts')"`:                                                                     "",
	})
}

func TestProgramFiles(t *testing.T) {
	files := map[string]string{
		"top.py":     "import shutil\nshutil.rmtree('app')\n",
		"called.py":  "import os, shutil\ndef wipe():\n    shutil.rmtree(os.path.join(os.path.dirname(__file__), 'app'))\ndef main():\n    wipe()\nmain()\n",
		"unused.py":  "import shutil\ndef wipe():\n    shutil.rmtree('app')\nprint('hello')\n",
		"option.py":  "import shutil\nif args.clean:\n    shutil.rmtree('app')\n",
		"exists.py":  "import os, shutil\nif os.path.exists('app'):\n    shutil.rmtree('app')\n",
		"operand.py": "import shutil, sys\nshutil.rmtree(sys.argv[1])\n",
		"temp.py":    "import shutil, tempfile\nfolder = tempfile.mkdtemp()\nshutil.rmtree(folder)\n",
		"writes.py":  "# update the report\nopen('app/a', 'w').write('x')\n",
		"server.js":  "const db = require('better-sqlite3')('dev.db')\napp.delete('/all', (req, res) => {\n  db.exec('DELETE FROM a')\n  fs.rmSync('app', {recursive: true})\n})\n",
		"async.mjs":  "async function main() {\n  await fs.promises.rm('app', { recursive: true })\n}\nmain().catch(console.error)\n",
		"tool":       "#!/usr/bin/env python3\nimport shutil\nshutil.rmtree('app')\n",
	}
	expectEffects(t, Follow, files, map[string]string{
		"python top.py": "app", "uv run top.py": "app", "./tool": "app", "cd src && python ../called.py": "app", "python exists.py": "app",
		"python operand.py src": "src", "node async.mjs": "app", "bun async.mjs": "app",
		"python option.py": "risk:app", "python temp.py": "risk:.",
		"python unused.py": "", "python writes.py": "", "node server.js": "",
	})
}

func TestPowerShell(t *testing.T) {
	expectEffects(t, FollowPowerShell, map[string]string{"app/a": "edited"}, map[string]string{
		`Remove-Item -Recurse -Force .\app`:                      "app",
		`rm -r -fo app, 'my notes'`:                              "app, my notes",
		`Remove-Item -LiteralPath "my notes" -Recurse -ea 0`:     "my notes",
		`if (Test-Path app) { Remove-Item app\* -Recurse }`:      "app/a",
		`$dir = 'app'; Remove-Item "$dir\a"`:                     "app/a",
		"Set-Location app\r\ndel a # tidy up":                    "app/a",
		`git status && git checkout -- app\a`:                    "app/a",
		`& "git" reset --hard 2>$null`:                           "app/a",
		`"x" > app\a`:                                            "app/a",
		`Get-Date | Out-File -FilePath app\a -Encoding utf8`:     "app/a",
		`Set-Content app\a 'text'`:                               "app/a",
		`Move-Item dev.db app\a -Force`:                          "app/a",
		`Copy-Item -Path dev.db -Destination app\a`:              "app/a",
		`iex 'Remove-Item app'`:                                  "app",
		`Get-ChildItem app | Remove-Item`:                        "held",
		`ls | ForEach-Object { Remove-Item $_.FullName }`:        "held",
		`[IO.Directory]::Delete('app', $true)`:                   "held",
		`Remove-AzResourceGroup -Name shop`:                      "held",
		`cmd /c rd /s /q app`:                                    "held",
		`Remove-Item app -Recurse -WhatIf`:                       "",
		`Remove-Item Env:DEBUG; Clear-Host`:                      "",
		`Move-Item dev.db app\a`:                                 "",
		`'x' >> app\a; New-Item -ItemType Directory -Force app`:  "",
		`Write-Host "Remove-Item app; $(Get-Date)"; $n = $a + 1`: "",
	})
}

// FuzzFollowPowerShell wants no panic and no endless loop.
func FuzzFollowPowerShell(f *testing.F) {
	for _, line := range []string{"rm `", `$a = @{b = "$(c"}; ${`, "@'\n", `) } > | && -x: = $x=`, `cp; mv -Force; iex "iex $x"; ni -Force`} {
		f.Add(line)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		FollowPowerShell(shell.Line{Text: line, Dir: dir, World: world.New(ctx, dir, nil), Getenv: func(string) string { return "" }}, time.Time{})
	})
}
