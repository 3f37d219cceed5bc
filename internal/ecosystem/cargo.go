package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// CargoCrate is a Rust crate.
const CargoCrate Type = "cargo_crate"

func cargo() *Ecosystem {
	return &Ecosystem{
		Type: CargoCrate, OSV: "crates.io", PURL: "cargo", Versions: version.Cargo(), MinorOfZeroBreaks: true, CanName: IsPlainName,
		Installers: []string{"cargo fetch"},
		Link:       LinkRules{Manifests: []string{"Cargo.toml"}, ProjectsByName: true},
	}
}
