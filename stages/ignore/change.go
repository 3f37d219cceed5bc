package ignore

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// MarkNew keeps a change from hiding itself. The rules are those from before the change:
// an ignored finding that they do not cover is set aside by the change's own settings.
func (r *Rules) MarkNew(result *report.Report) {
	for i, ignored := range result.Ignored {
		result.Ignored[i].New = !r.Covers(ignored.Finding)
	}
}

// NewExcludes names the paths that a change excludes. It gives no gap when there are none.
func NewExcludes(repository string, before, now dep.Settings) []report.Gap {
	added := slices.DeleteFunc(slices.Clone(now.ExcludedPaths), func(pattern string) bool {
		return slices.Contains(before.ExcludedPaths, pattern)
	})
	if len(added) == 0 {
		return nil
	}
	return []report.Gap{settingsGap(repository, 0, "this change excludes "+strings.Join(added, ", "))}
}
