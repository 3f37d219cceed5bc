// Package hex reads mix.exs and mix.lock.
package hex

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// Formats lists the lockfile and the manifest.
func Formats() []dep.Format {
	return []dep.Format{
		lockfile.Format("mix.lock", ecosystem.HexPackage, readLock),
		manifest.Format("mix.exs", 3, ecosystem.HexPackage, parseProject),
	}
}

func lex(text string) script.Code {
	return script.Lex(text, script.Syntax{Comment: "#", Quotes: `"'`, Expression: "#{"})
}

// atom gives the name in :name or :"name"; the zero value for anything else.
func atom(code script.Code) tree.Token {
	if len(code) != 2 || !code[0].Is(":") {
		return tree.Token{}
	}
	return code[1].Token
}

// elements splits a tuple or a list.
func elements(code script.Code) []script.Code {
	inside, _ := code.Inside()
	return inside.Arguments()
}
