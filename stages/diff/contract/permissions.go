package contract

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

// accessOf orders the levels of a permission. Anything else is no access.
func accessOf(level string) int { return slices.Index([]string{"read", "write"}, level) + 1 }

// needsMore reports whether a workflow asks for access that it did not ask for before.
func needsMore(permission dep.Member, before Interface) bool {
	same := before.members[memberKey{dep.Permission, permission.Name}]
	all := before.members[memberKey{dep.Permission, dep.AllScopes}]
	return permission.Name != "metadata" && accessOf(permission.Spec) > max(accessOf(same.Spec), accessOf(all.Spec))
}

// breaksByPermission follows GitHub, which refuses to start a workflow that asks for more than its caller grants.
func (s Site) breaksByPermission(change Change) (version.Answer, []dep.Mention) {
	granted := s.Call.Permissions
	if granted == nil {
		// The default is a setting of the repository. Even the restricted one may read these two.
		if s.Call.Detailed && change.Spec == "read" && (change.Name == "contents" || change.Name == "packages") {
			return version.No, nil
		}
		return version.Unknown, nil
	}
	for _, level := range granted.Levels {
		if (level.Scope == change.Name || level.Scope == dep.AllScopes) && accessOf(level.Level) >= accessOf(change.Spec) {
			return version.No, nil
		}
	}
	return version.Yes, []dep.Mention{{Kind: dep.Permission, Name: change.Name, File: s.File, Line: granted.Line}}
}

// permissionName is what a caller has to write.
func permissionName(change Change) string {
	if change.Name == dep.AllScopes {
		return change.Spec + "-all"
	}
	return change.Name + ": " + change.Spec
}
