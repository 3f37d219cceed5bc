package ecosystem

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// RubyGem is a gem.
const RubyGem Type = "ruby_gem"

func ruby() *Ecosystem {
	return &Ecosystem{
		Type: RubyGem, OSV: "RubyGems", PURL: "gem", Versions: version.RubyGems(), CanName: IsPlainName,
		Installers: []string{"bundle install"},
		Link: LinkRules{
			Manifests: []string{"Gemfile", "gems.rb", "*.gemfile", "*.gemspec"},
			IsVariant: isGemfileVariant, ProjectsByName: true, InvitesPrereleases: ", >= 0.a",
		},
	}
}

// isGemfileVariant knows names such as Gemfile.next, Gemfile-rails-7-0 and rails7.Gemfile, and no lockfile, template or backup.
func isGemfileVariant(name string) bool {
	suffix, hasPrefix := strings.CutPrefix(name, "Gemfile")
	if !hasPrefix || strings.IndexAny(suffix, ".-_") != 0 {
		return strings.HasSuffix(name, ".Gemfile")
	}
	others := strings.Fields(".tt .erb .j2 .jinja .jinja2 .tmpl .tpl .template .example .sample .dist .bak .orig .old .patch .md .txt .html .json .nix")
	return !strings.Contains(suffix, ".lock") && !slices.Contains(others, path.Ext(name))
}
