package contract

import (
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

// describe is the summary of a change that users read.
func describe(change Change, unit Unit) string {
	noun, _, _ := strings.Cut(change.Label(unit), "-")
	switch {
	case change.Effect == BrokenInside:
		return fmt.Sprintf("its own call of %s no longer works, because %s", change.part, describe(*change.cause, unit))
	case change.Kind == dep.Entry:
		return "the " + noun + " is removed or moved"
	case change.Kind == dep.Permission:
		return "permission " + permissionName(change) + " is now required"
	case change.Effect == Constrained:
		return fmt.Sprintf("provider %s must now be %s", change.Name, change.Spec)
	case change.Effect == Retyped:
		return fmt.Sprintf("%s %s %s", noun, change.Name, describeTypes(change.WasType, change.Type))
	case change.Effect == Required:
		return fmt.Sprintf("%s %s is now required", noun, change.Name)
	case change.RenamedTo != "":
		return fmt.Sprintf("%s %s is renamed to %s", noun, change.Name, change.RenamedTo)
	default:
		return fmt.Sprintf("%s %s is removed", noun, change.Name)
	}
}

// undecided says why it is not known whether a change breaks a site.
func (r Release) undecided(site Site, change Change, arrives report.Arrival) report.Gap {
	gap := report.Gap{At: site.At(site.Repository)}
	call := "this call of " + r.Name()
	needsDetails := change.Kind == dep.Permission || change.Kind == dep.Input && !site.Call.Hidden
	switch {
	case needsDetails && !site.Call.Detailed:
		gap.Kind, gap.Decisive = report.GapStale, arrives != report.AtBump
		gap.Reason = call + " was indexed by an older blastradius, which stored too little to check it: index its repository again"
	case change.Kind == dep.Permission:
		gap.Reason = fmt.Sprintf("%s sets no permissions: check that its default token has %s", call, permissionName(change))
	case change.Kind == dep.Secret:
		gap.Reason = fmt.Sprintf("%s inherits its secrets: check that its repository has %s, which is now required", call, change.Name)
	case change.Effect == Retyped && len(site.mentions(change.Member)) > 0:
		gap.Reason = fmt.Sprintf("check the value that %s passes: %s", call, describe(change, r.Unit))
	case change.Kind == dep.Output:
		gap.Reason = call + " has its outputs read as one value: check that the removed ones are not used"
	default:
		gap.Reason = call + " may get more inputs from files or expressions that were not read: check those"
	}
	return gap
}
