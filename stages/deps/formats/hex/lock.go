package hex

import (
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// publicRepository is the name under which a lockfile records the usual source, or a mirror of it.
const publicRepository = "hexpm"

// readLock reads a map whose values are {:hex, NAME, VERSION, CHECKSUM, TOOLS, NEEDS, REPOSITORY, CHECKSUM} or {:git, URL, COMMIT, OPTIONS}.
func readLock(b *lockfile.Builder) error {
	code := slices.DeleteFunc(lex(b.Text), func(lexeme script.Lexeme) bool { return lexeme.Is("\n") })
	if err := code.CheckBrackets(); err != nil {
		return err
	}
	if !code.StartsWith("%", "{") || !code.At(len(code)-1).Is("}") {
		return errors.New("it is not an Elixir map: run `mix deps.get`")
	}
	indexes, needs := map[string]int32{}, map[int32][]script.Code{}
	for _, entry := range code[2 : len(code)-1].Arguments() {
		key, fields := entry.At(0), elements(entry.From(2))
		locked, version, ok := packageOf(key.Text, fields)
		if !ok {
			b.Missing(key.Line)
			continue
		}
		index := b.Add(key.Token, version, locked)
		indexes[key.Text] = index
		b.Offer(key.Text, "", index)
		if len(fields) > 5 {
			needs[index] = elements(fields[5])
		}
		if len(fields) > 7 {
			b.Describe(index, "", "sha256:"+fields[7].At(0).Text)
		}
	}
	for from, listed := range needs {
		for _, need := range listed {
			// An optional dependency may be absent.
			if to, ok := indexes[need.At(2).Text]; ok {
				b.Connect(from, to)
			}
		}
	}
	return nil
}

// packageOf gives a package from git its commit in the place of a version.
func packageOf(key string, fields []script.Code) (locked dep.Package, version tree.Token, ok bool) {
	if len(fields) < 3 {
		return locked, version, false
	}
	version = fields[2].At(0).Token
	if atom(fields[0]).Text != "hex" {
		return dep.Package{Name: key, Version: version.Text, Origin: dep.Git}, version, true
	}
	locked = dep.Package{Name: atom(fields[1]).Text, Version: version.Text}
	if len(fields) > 6 && fields[6].At(0).Text != publicRepository {
		locked.Origin = dep.PrivateRegistry
	}
	return locked, version, locked.Name != ""
}
