package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// HexPackage is an Elixir or Erlang package.
const HexPackage Type = "hex_package"

func hex() *Ecosystem {
	return &Ecosystem{
		Type: HexPackage, OSV: "Hex", PURL: "hex", Versions: version.Hex(), CanName: IsPlainName,
		Installers: []string{"mix deps.get"},
		Link:       LinkRules{Manifests: []string{"mix.exs"}, KeepsAliases: true, InvitesPrereleases: " and >= 0.0.0-0"},
	}
}
