package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// RubyGem is a gem.
const RubyGem Type = "ruby_gem"

func ruby() *Ecosystem {
	return &Ecosystem{
		Type: RubyGem, OSV: "RubyGems", PURL: "gem", Versions: version.RubyGems(), CanName: IsPlainName,
		Installers: []string{"bundle install"},
		Link: LinkRules{
			Manifests:      []string{"Gemfile", "gems.rb", "*.gemfile", "*.gemspec"},
			ProjectsByName: true, InvitesPrereleases: ", >= 0.a",
		},
	}
}
