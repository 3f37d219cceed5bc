package version_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// oracle sorts the versions, and gives for each range a 1 or a 0 for each of them.
const oracle = `
const semver = require(process.argv[1]);
const {Ranges, Versions} = JSON.parse(require("fs").readFileSync(0, "utf8"));
const sorted = Versions.map(v => new semver.SemVer(v)).sort(semver.compare);
const admitted = range => sorted.map(v => +range.test(v)).join("");
console.log(JSON.stringify({Sorted: sorted.map(String), Admitted: Ranges.map(r => admitted(new semver.Range(r)))}));`

// findSemver looks in BLASTRADIUS_TEST_NODE_MODULES, and else beside npm.
func findSemver(t *testing.T) string {
	if modules := os.Getenv("BLASTRADIUS_TEST_NODE_MODULES"); modules != "" {
		return filepath.Join(modules, "semver")
	}
	npm, _ := exec.LookPath("npm")
	script, _ := filepath.EvalSymlinks(npm)
	for _, place := range []string{"../../node_modules/semver", "../../../semver"} { // Debian unbundles it.
		if _, err := os.Stat(filepath.Join(script, place, "package.json")); err == nil {
			return filepath.Join(script, place)
		}
	}
	t.Skip("needs node, and npm's semver package")
	return ""
}

type npmAnswers struct{ Sorted, Admitted []string }

func askNPM(t *testing.T, ranges, versions []string) (answers npmAnswers) {
	input, _ := json.Marshal(map[string][]string{"Ranges": ranges, "Versions": versions})
	node := exec.CommandContext(t.Context(), "node", "-e", oracle, findSemver(t))
	node.Stdin, node.Stderr = bytes.NewReader(input), t.Output()
	output, err := node.Output()
	if err == nil {
		err = json.Unmarshal(output, &answers)
	}
	if err != nil {
		t.Fatal(err)
	}
	return answers
}

// generator writes ranges over so few numbers that the universe holds a version between any two bounds that have one.
type generator struct{ *rand.Rand }

func (g generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) release() string { return fmt.Sprintf("%d.%d.%d", g.IntN(3), g.IntN(3), g.IntN(3)) }

// version is never a prerelease of 0.0.0: npm drops `>=0.0.0` from a range, and so lets those in below their own lower bound.
func (g generator) version() string {
	r := g.release()
	if r == "0.0.0" {
		return r
	}
	return r + g.one("", "", "", "-0", "-alpha", "-rc.1")
}

func (g generator) operand() string {
	if g.IntN(3) > 0 {
		return g.one("", "", "", "v") + g.version() + g.one("", "", "", "", "+build")
	}
	r := g.release()
	return g.one(r[:1], r[:3], r[:1]+".x", r[:3]+".*", r[:1]+".X.x", g.one("*", "x"))
}

func (g generator) comparator() string {
	return g.one("", "=", "^", "^", "~", "~>", "<", "<=", ">", ">=", ">= ") + g.operand()
}

func (g generator) branch() string {
	return g.one(g.comparator(), g.comparator(), g.comparator()+" "+g.comparator(), g.operand()+" - "+g.operand())
}

func (g generator) spec() string { return g.one(g.branch(), g.branch(), g.branch()+" || "+g.branch()) }

func universe() []string {
	var versions []string
	for n := range 64 {
		for _, suffix := range []string{"", "-0", "-0.0", "-alpha", "-alpha.0", "-rc.1", "-rc.1.0"} {
			versions = append(versions, fmt.Sprintf("%d.%d.%d%s", n/16, n/4%4, n%4, suffix))
		}
	}
	return versions
}

func TestRangesAgreeWithNPM(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	ranges := make([]string, 1000)
	for i := range ranges {
		ranges[i] = g.spec()
	}
	npm := askNPM(t, ranges, universe())
	versions := make([]version.Version, len(npm.Sorted))
	for i, text := range npm.Sorted {
		versions[i] = parse(t, ecosystem.NPMPackage, text)
	}
	for i, text := range ranges {
		spec := ecosystem.NPMPackage.Versions().ParseSpec(text)
		for j, v := range versions {
			if got, want := spec.Admits(v), answer(npm.Admitted[i][j] == '1'); got != want {
				t.Errorf("%q and %s: got %d, npm gives %d", text, v, got, want)
				break
			}
		}
		for range 5 {
			from, to, inclusive := g.version(), g.version(), g.IntN(2)
			start, end := slices.Index(npm.Sorted, from), slices.Index(npm.Sorted, to)+inclusive
			interval, _ := ecosystem.NPMPackage.Versions().Between(from, to, inclusive == 1)
			if _, got := spec.Reaches(interval); got != answer(strings.Contains(npm.Admitted[i][start:max(start, end)], "1")) {
				t.Errorf("%q from %s to %s (inclusive: %d): got %d", text, from, to, inclusive, got)
			}
		}
	}
}

func answer(yes bool) version.Answer {
	if yes {
		return version.Yes
	}
	return version.No
}
