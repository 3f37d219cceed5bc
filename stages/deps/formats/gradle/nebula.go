package gradle

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/report"
)

// readNebulaLock reads what Nebula's dependency-lock plugin writes: the packages of each configuration.
func readNebulaLock(b *lockfile.Builder) error {
	if strings.Contains(b.Text, "manifest_hash: ") {
		return nil // ESP-IDF gives a YAML file the same name.
	}
	root, err := jsondoc.Parse(b.Text)
	if err != nil {
		return err
	}
	b.Lock.Scoped = true
	hasIndirect := false
	for _, configuration := range root.Entries() {
		scope := scopeOf(configuration.Key)
		for _, entry := range configuration.Value.Entries() {
			hasIndirect = hasIndirect || entry.Value.Get("transitive") != nil
			if entry.Value.Get("project").Text() == "true" {
				continue
			}
			version := entry.Value.Get("locked").Token()
			if version.Text == "" || !strings.Contains(entry.Key, ":") {
				b.Missing(entry.Value.Line)
				continue
			}
			index := b.Add(entry.KeyToken(), version, dep.Package{Name: entry.Key, Version: version.Text, Scope: scope})
			b.Lock.Offers = append(b.Lock.Offers, dep.Need{Package: index, Scope: scope, Forced: true})
		}
	}
	if !hasIndirect && len(b.Lock.Packages) > 0 {
		const reason = "it locks only direct dependencies, so indirect ones are not examined: set dependencyLock.includeTransitives"
		b.Facts.Gaps = append(b.Facts.Gaps, dep.Gap{Kind: report.GapUnlocked, Types: dep.SetOf(b.Lock.Type), Reason: reason})
	}
	return nil
}
