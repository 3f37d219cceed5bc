package climb

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// candidate is a later version that meets a goal.
type candidate struct {
	version version.Version
	// drawbacks counts what speaks against it without ruling it out.
	drawbacks int
}

// candidates lists the later versions that meet a goal, smallest first.
// Those that are deprecated, or bring a lesser flaw, come after the others of their major.
// One that the lockfile has already comes first, since it adds nothing.
func (c *Climber) candidates(pin *dep.Pin, wanted goal) ([]string, error) {
	releases, err := c.releases(pin)
	if err != nil {
		return nil, err
	}
	scheme := pin.Type.Versions()
	from, _ := scheme.Parse(From(pin))
	has := c.Judge(pin.Reference)
	var found []candidate
	for _, release := range releases {
		v, ok := scheme.Parse(release.Version)
		isUnasked := c.Releases != nil && version.IsPrerelease(release.Version) && !version.IsPrerelease(From(pin))
		if !ok || v.Compare(from) <= 0 || isUnasked || !wanted.isMetBy(release) {
			continue
		}
		if drawbacks, isSafe := weigh(c.judge(pin, release.Version), has, wanted.finding); isSafe {
			if release.Deprecated {
				drawbacks++
			}
			if c.isLocked(pin, release.Version) {
				drawbacks--
			}
			found = append(found, candidate{v, drawbacks})
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		if x, y := a.version.String(), b.version.String(); pin.IsNewMajor(x, y) || pin.IsNewMajor(y, x) {
			return a.version.Compare(b.version)
		}
		return cmp.Or(a.drawbacks-b.drawbacks, a.version.Compare(b.version))
	})
	texts := make([]string, len(found))
	for i := range found {
		texts[i] = found[i].version.String()
	}
	return texts, nil
}

func (c *Climber) isLocked(pin *dep.Pin, at string) bool {
	return slices.ContainsFunc(c.Pins, func(other *dep.Pin) bool { return other.Name == pin.Name && other.Resolved == at })
}

// weigh compares the findings of a candidate with those that the pin has.
func weigh(would, has []report.Finding, clearing report.Finding) (drawbacks int, isSafe bool) {
	for _, finding := range would {
		flaw := finding.Vulnerability()
		isOld := slices.ContainsFunc(has, func(f report.Finding) bool { return f.Vulnerability().Identity() == flaw.Identity() })
		if flaw.Malware || !isOld && finding.IsAsBadAs(clearing) {
			return 0, false
		}
		if !isOld {
			drawbacks = 1
		}
	}
	return drawbacks, true
}

func (c *Climber) releases(pin *dep.Pin) ([]relock.Release, error) {
	switch {
	case c.Releases == nil:
		return c.namedFixes(pin), nil
	case pin.Origin != dep.Registry && pin.Origin != dep.PrivateRegistry:
		return nil, nil
	default:
		return c.Releases(pin.Name, From(pin))
	}
}

// release is the zero value for a version that is not listed.
func (c *Climber) release(pin *dep.Pin, text string) relock.Release {
	releases, _ := c.releases(pin) // The caller has met any error.
	if i := slices.IndexFunc(releases, func(r relock.Release) bool { return r.Version == text }); i >= 0 {
		return releases[i]
	}
	return relock.Release{}
}

// namedFixes lists the fixes of the pin's flaws, and of the flaws that those versions have in turn.
func (c *Climber) namedFixes(pin *dep.Pin) []relock.Release {
	var fixes []relock.Release
	add := func(findings []report.Finding) {
		for _, finding := range findings {
			for _, fix := range []string{finding.Vulnerability().FixedIn, finding.Vulnerability().Upgrade} {
				if fix != "" && !slices.ContainsFunc(fixes, func(r relock.Release) bool { return r.Version == fix }) {
					fixes = append(fixes, relock.Release{Version: fix})
				}
			}
		}
	}
	add(c.Judge(pin.Reference))
	for i := 0; i < len(fixes); i++ {
		add(c.judge(pin, fixes[i].Version))
	}
	return fixes
}
