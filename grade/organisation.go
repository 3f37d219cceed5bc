package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The first repositories of every organisation use a module and carry a compromised release. No later one does,
// so questions about these have answers of one size.
const (
	planted         = 10
	plantedModule   = "git.acme.example/acme/network"
	plantedPackage  = "event-stream"
	plantedAdvisory = "GHSA-mh6f-8j2x-4483"
)

// organisation writes repositories that share packages as real ones do.
type organisation struct {
	// pool is the packages of the real npm lockfiles, those that most of them have first.
	pool []pooled
}

type pooled struct {
	name     string
	versions []string
}

func (g *grader) organisation() (organisation, error) {
	lists, err := filepath.Glob(filepath.Join(g.data, "lockfiles", "*", "packages.tsv"))
	versions := map[string][]string{}
	for _, list := range lists {
		lines, err := readRows(list, 0)
		if err != nil {
			return organisation{}, err
		}
		for _, line := range lines {
			if fields := strings.Split(line, "\t"); fields[0] == "npm" && fields[1] != plantedPackage && !strings.Contains(fields[2], "-") {
				versions[fields[1]] = append(versions[fields[1]], fields[2])
			}
		}
	}
	var o organisation
	for name, known := range versions {
		o.pool = append(o.pool, pooled{name, known})
	}
	slices.SortFunc(o.pool, func(a, b pooled) int { return cmp.Or(len(b.versions)-len(a.versions), strings.Compare(a.name, b.name)) })
	return o, err
}

// locked is a package of one repository.
type locked struct{ name, version string }

// packages draws 790 names with a long tail, and adds 10 that few other repositories have.
func (o organisation) packages(number int, random *rand.Rand) []locked {
	var packages []locked
	zipf, taken := rand.NewZipf(random, 1.3, 300, uint64(len(o.pool)-1)), map[uint64]bool{}
	for len(packages) < 790 {
		if i := zipf.Uint64(); !taken[i] {
			taken[i], packages = true, append(packages, locked{o.pool[i].name, o.pool[i].versions[random.IntN(len(o.pool[i].versions))]})
		}
	}
	for i := range 10 {
		packages = append(packages, locked{fmt.Sprintf("@team%d/library-%d", number/4, i), "1.0.0"})
	}
	if number < planted {
		return append(packages, locked{plantedPackage, "3.3.6"})
	} else if number%3 == 0 {
		return append(packages, locked{plantedPackage, "4.0.1"})
	}
	return packages
}

// writeAll writes the repositories from one number up to another.
func (o organisation) writeAll(code string, from, to int) error {
	for number := from; number < to; number++ {
		if err := o.write(filepath.Join(code, fmt.Sprint("service-", number)), number); err != nil {
			return err
		}
	}
	return nil
}

// write gives a repository the same content in every run.
func (o organisation) write(dir string, number int) error {
	const direct = 40
	random := rand.New(rand.NewPCG(uint64(number), 8))
	packages := o.packages(number, random)
	files := map[string]string{
		".git/HEAD":         "ref: refs/heads/main\n",
		".git/config":       fmt.Sprintf("[remote \"origin\"]\n\turl = https://git.acme.example/acme/service-%d.git\n", number),
		"package.json":      "{\n  \"private\": true,\n  \"dependencies\": " + ranges(packages[:direct], "  ") + "\n}\n",
		"package-lock.json": lockfile(packages, direct, random),
		"Dockerfile":        fmt.Sprintf("FROM node:%d-alpine\n", 18+2*random.IntN(4)),
		".github/workflows/ci.yml": fmt.Sprintf("on: [push]\njobs:\n  test:\n    steps:\n      - uses: actions/checkout@v%d\n"+
			"      - uses: actions/setup-node@v4\n        with:\n          node-version: 22\n", 3+random.IntN(3)),
	}
	if number < planted {
		files["main.tf"] = "module \"network\" {\n  source = \"git::https://" + plantedModule + ".git?ref=main\"\n  cidr   = \"10.0.0.0/16\"\n}\n"
	}
	return writeFiles(dir, files)
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func ranges(packages []locked, indent string) string {
	var entries []string
	for _, p := range packages {
		entries = append(entries, fmt.Sprintf("\n%s  %q: \"^%s\"", indent, p.name, p.version))
	}
	return "{" + strings.Join(entries, ",") + "\n" + indent + "}"
}

// lockfile has two edges into each indirect package, and lines as long as npm's.
func lockfile(packages []locked, direct int, random *rand.Rand) string {
	needs := make([][]locked, len(packages))
	for i := direct; i < len(packages); i++ {
		for _, parent := range slices.Compact([]int{random.IntN(i), i - 1 - random.IntN(direct)}) {
			needs[parent] = append(needs[parent], packages[i])
		}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "{\n  \"lockfileVersion\": 3,\n  \"packages\": {\n    \"\": {\n      \"dependencies\": %s\n    }", ranges(packages[:direct], "      "))
	for i, p := range packages {
		fmt.Fprintf(&text, ",\n    \"node_modules/%[1]s\": {\n      \"version\": %[2]q,\n      \"resolved\": \"https://npm.example.test/%[1]s/-/%[1]s-%[2]s.tgz\",\n"+
			"      \"integrity\": \"sha512-%086[3]x==\",\n      \"license\": \"MIT\",\n      \"dependencies\": %[4]s\n    }", p.name, p.version, random.Uint64(), ranges(needs[i], "      "))
	}
	return text.String() + "\n  }\n}\n"
}
