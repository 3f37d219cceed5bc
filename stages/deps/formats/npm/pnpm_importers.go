package npm

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/tree"
)

func (p *pnpmLock) readImporters() {
	importers := p.root.Get("importers").Entries()
	if len(importers) == 0 {
		importers = []tree.Field{{Key: ".", Value: p.root}}
	}
	overrides := p.overrides()
	for _, importer := range importers {
		var needs []dep.Need
		for request, scope := range npmRequests(importer.Value) {
			to, ok := p.find(request.Key, cmp.Or(request.Value.Get("version"), request.Value).Text(), request.Line)
			if !ok {
				continue
			}
			specifier := p.specifier(importer.Value, request)
			need := p.Need(request.Key, npmspec.Parse(request.Key, specifier).Range, to, scope)
			need.Forced = overrides[override{request.Key, specifier}]
			needs = append(needs, need)
		}
		p.expectSpecified(importer)
		p.Lock.Importers = append(p.Lock.Importers, dep.Importer{Dir: importer.Key, Needs: needs})
	}
}

// expectSpecified notices a file that ends in an importer's name, or in version 5's list of specifiers.
func (p *pnpmLock) expectSpecified(importer tree.Field) {
	unanswered := len(importer.Value.Get("specifiers").Entries()) > 0
	for range npmRequests(importer.Value) {
		unanswered = false
	}
	if !importer.Value.Is(tree.Map) || unanswered && p.root.Get("packages") == nil {
		p.Missing(importer.Line)
	}
}

// specifier is the range that the manifest, its catalog or an override gave.
func (p *pnpmLock) specifier(importer *tree.Node, request tree.Field) string {
	written := request.Value.Get("specifier")
	if written == nil {
		written = importer.Get("specifiers", request.Key)
	}
	if catalog, inherits := npmspec.Catalog(written.Text()); inherits {
		written = p.root.Get("catalogs", catalog, request.Key, "specifier")
	}
	return written.Text()
}

// override is a package, and the specifier that pnpm records in place of the manifest's.
type override struct{ name, specifier string }

// overrides reads selectors such as "name", "name@<2" and "parent@1>name".
func (p *pnpmLock) overrides() map[override]bool {
	all := map[override]bool{}
	for _, field := range p.root.Get("overrides").Entries() {
		for selector := range strings.SplitSeq(field.Key, ">") {
			name, _ := npmspec.Split(selector)
			all[override{name, field.Value.Text()}] = true
		}
	}
	return all
}
