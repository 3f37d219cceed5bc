package advisory

import (
	"github.com/go-json-experiment/json"

	"github.com/blastradius/blastradius/internal/lists"
)

// Code is the part of a package that has the flaw.
// The cbor keys are the index's stored form: add new ones, and never reuse one.
type Code struct {
	// Path is the import path of a Go package. It is empty for a crate, whose symbols are full paths.
	Path string `cbor:"1,keyasint,omitempty"`
	// Symbols are functions and methods. With none, all of the package is affected.
	Symbols []string `cbor:"2,keyasint,omitempty"`
	// Systems and Architectures limit the flaw to some platforms, in the ecosystem's own words. With none, all are affected.
	Systems       []string `cbor:"3,keyasint,omitempty"`
	Architectures []string `cbor:"4,keyasint,omitempty"`
}

// code reads Go's imports (https://go.dev/security/vuln/database#schema) and RustSec's affects.
// It gives nothing unless it can read all of it, because a part of the list would make the rest look safe.
func (entry affected) code() []Code {
	if len(entry.Custom) == 0 {
		return nil
	}
	var custom struct {
		Imports []struct {
			Path                  string
			Symbols, GOOS, GOARCH []string
		}
		Affects struct{ Functions, OS, Arch []string }
		// Functions is where GitHub's records put them.
		Functions []string `json:"affected_functions"`
	}
	if json.Unmarshal(entry.Custom, &custom, json.MatchCaseInsensitiveNames(true)) != nil {
		return nil
	}
	var code []Code
	for _, imported := range custom.Imports {
		code = append(code, newCode(imported.Path, imported.Symbols, imported.GOOS, imported.GOARCH))
	}
	affects := custom.Affects
	affects.Functions = append(affects.Functions, custom.Functions...)
	if len(affects.Functions)+len(affects.OS)+len(affects.Arch) > 0 {
		code = append(code, newCode("", affects.Functions, affects.OS, affects.Arch))
	}
	return code
}

func newCode(path string, symbols, systems, architectures []string) Code {
	clean := func(words []string) []string {
		if len(words) == 0 {
			return nil
		}
		return lists.Map(words, oneLine)
	}
	return Code{Path: oneLine(path), Symbols: clean(symbols), Systems: clean(systems), Architectures: clean(architectures)}
}
