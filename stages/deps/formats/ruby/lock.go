package ruby

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
)

// section is a source of gems, or the list of what the Gemfile asks for.
type section struct {
	title string
	gems  []*gem
}

// gem is a line of a section: a locked gem with what it needs, or a requirement.
type gem struct {
	name, version tree.Token
	needs         []*gem
	// isPinned marks a requirement that names a source of its own.
	isPinned bool
	index    int32
}

// readLock reads Bundler's lockfile, in which the indentation tells a gem from a requirement.
func readLock(b *lockfile.Builder) error {
	sections, err := sectionsOf(b.Text)
	if err != nil {
		return err
	}
	var asked []*gem
	hasDependencies := false
	for _, s := range sections {
		if s.title == "DEPENDENCIES" {
			asked, hasDependencies = s.gems, true
		}
	}
	locked := addGems(b, sections, asked)
	needsOf := func(requirements []*gem, isComplete bool) (needs []dep.Need) {
		for _, need := range requirements {
			// Bundler is not listed, and nor is a gem for a platform that was never locked.
			if len(locked[need.name.Text]) == 0 && isComplete && need.name.Text != "bundler" {
				b.Missing(need.name.Line)
			}
			for _, found := range locked[need.name.Text] {
				needs = append(needs, b.Need(need.name.Text, "", found.index, dep.Production))
			}
		}
		return needs
	}
	b.Lock.Importers = []dep.Importer{{Dir: ".", Needs: slices.Concat(needsOf(asked, false), unlockedNeeds(asked, locked))}}
	for _, s := range sections {
		for _, g := range s.gems {
			if s.title == "PATH" {
				b.Lock.Importers = append(b.Lock.Importers, dep.Importer{Name: g.name.Text, Needs: slices.Concat(needsOf(g.needs, true), unlockedNeeds(g.needs, locked))})
				continue
			}
			for _, need := range needsOf(g.needs, true) {
				b.Connect(g.index, need.Package)
			}
		}
	}
	if !hasDependencies {
		return errors.New("it has no DEPENDENCIES: the file is truncated, so run `bundle lock`")
	}
	return nil
}

// unlockedNeeds answer the requirements on Bundler itself, so that they do not pass for a stale lockfile.
func unlockedNeeds(asked []*gem, locked map[string][]*gem) []dep.Need {
	var needs []dep.Need
	for _, need := range asked {
		if need.name.Text == "bundler" && len(locked[need.name.Text]) == 0 {
			needs = append(needs, dep.Need{Name: need.name.Text, Package: dep.Local})
		}
	}
	return needs
}

// addGems gives the locked gems by name. One that is built for several platforms comes once.
func addGems(b *lockfile.Builder, sections []*section, asked []*gem) map[string][]*gem {
	isPinned := map[string]bool{}
	for _, need := range asked {
		isPinned[need.name.Text] = need.isPinned
	}
	locked := map[string][]*gem{}
	for _, s := range sections {
		origin, isSource := s.origin(isPinned)
		if !isSource {
			continue
		}
		for _, g := range s.gems {
			version, _, _ := g.version.Cut("-")
			g.index = dep.Local
			if version.Text == "" {
				b.Missing(g.name.Line)
			} else if s.title != "PATH" {
				g.index = b.Add(g.name, version, dep.Package{Name: g.name.Text, Version: version.Text, Origin: origin})
			}
			if !slices.ContainsFunc(locked[g.name.Text], func(other *gem) bool { return other.index == g.index }) {
				locked[g.name.Text] = append(locked[g.name.Text], g)
			}
		}
	}
	return locked
}

// origin takes a server for a private one if the Gemfile names it for single gems and not for all.
func (s *section) origin(isPinned map[string]bool) (origin dep.Origin, isSource bool) {
	pinned, unpinned := false, false
	for _, g := range s.gems {
		marked, isAsked := isPinned[g.name.Text]
		pinned, unpinned = pinned || marked, unpinned || isAsked && !marked
	}
	switch s.title {
	case "GIT", "SVN", "PLUGIN SOURCE":
		return dep.Git, true
	case "GEM":
		if pinned && !unpinned {
			return dep.PrivateRegistry, true
		}
		return dep.Registry, true
	default:
		return dep.Registry, s.title == "PATH"
	}
}

func sectionsOf(text string) ([]*section, error) {
	var sections []*section
	for line := range tree.Whole(text).Split("\n") {
		content := line.TrimSpace()
		indent := content.Column - 1
		switch {
		case content.Text == "":
			continue
		case indent == 0 && strings.Trim(content.Text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ") == "":
			sections = append(sections, &section{title: content.Text})
			continue
		case indent == 0 || len(sections) == 0:
			return nil, fmt.Errorf("line %d is no part of a Gemfile.lock: run `bundle lock`", line.Line)
		}
		sections[len(sections)-1].add(content, indent)
	}
	return sections, nil
}

func (s *section) add(content tree.Token, indent int) {
	name, rest, _ := content.Cut(" ")
	g := &gem{name: name.Trim("!"), version: rest.Trim("()!"), isPinned: strings.HasSuffix(content.Text, "!")}
	switch {
	case s.title == "DEPENDENCIES" || indent == 4:
		s.gems = append(s.gems, g)
	case indent == 6 && len(s.gems) > 0:
		last := s.gems[len(s.gems)-1]
		last.needs = append(last.needs, g)
	}
}
