package recognise

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// FuzzFollow wants no panic, and no change on the disk, from any line.
func FuzzFollow(f *testing.F) {
	for _, line := range []string{
		`for f in d/*; do rm -rf "${f%.x}" {a,b}; done; f() { local x=$1; shift; eval "$x"; }; f 'cd d' 2>&1 >a`,
		`find . \( -name '*.x' -o -mtime +1 -size -2k \) -printf '%p\n' -exec rm {} + | xargs -0 -I% -n1 mv % d`,
		`git stash -u; git checkout -B x HEAD~1 -- :/a; git rebase --onto main x; git push -f origin +a:b; git clean -fdx; git diff | git apply -R`,
		`git branch -D $(git branch --merged | cut -c3- | head -n 2); git -c a.b=c reset --hard stash@{0}^2; git archive HEAD | tar x`,
		`sed -i '1,$s/a\(.\)/\1/g;/x/d' a; awk -F: '/a/{print $2}' a | tr -d x | sort -ru | tail -n +2 | grep -vE 'a|b' | tee a`,
		`python3 -c "import os as o; [o.remove(f'{p}/' + 'a') for p in Path('d').glob('*')]; open(sys.argv[1], 'w')" a`,
		"printf 'A := $(subst a,b,$(dir a))\\nifeq (a,$(A))\\nx: ; rm $(A:a=b)\\nendif' > Makefile; make x; npm run -w a b -- c",
		`case $1 in a) read -r -a x <<< "$(seq 3)";; esac; ((i++)); [[ -e a && $i -lt 2 ]] || while getopts a: o; do trap 'rm a' EXIT; done`,
		`rsync -a --delete --exclude=/a d/ e; cp -rt d a; ln -sf a; dd of=a; fd -e x -x rm; sqlite3 -cmd a b 'DROP x'; ssh h docker exec c aws s3 rm`,
	} {
		f.Add(line)
	}
	repo := gittest.New(f)
	repo.Commit(map[string]string{"a": "committed", "d/b.x": "b", "package.json": `{"scripts": {"b": "npm run b"}}`})
	repo.Write(map[string]string{"a": "changed"})
	answers := world.Answers{}
	f.Fuzz(func(t *testing.T, line string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for _, answers := range []world.Answers{nil, answers} {
			Follow(shell.Line{
				Text: line, Dir: repo.Dir, World: world.New(ctx, repo.Dir, answers), Getenv: func(string) string { return "" }, Assume: maybe,
			}, time.Time{})
		}
		entries, _ := os.ReadDir(repo.Dir)
		if content, _ := os.ReadFile(filepath.Join(repo.Dir, "a")); string(content) != "changed" || len(entries) != 4 {
			t.Fatalf("the disk has changed: %q, %v", content, entries)
		}
	})
}
