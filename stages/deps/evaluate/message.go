package evaluate

import (
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// message stands alone, because a code scanning alert shows little else.
func (v verdict) message() string {
	text := named(v.Artifact) + " " + v.verb() + " " + v.ID
	if v.Summary != "" {
		text += ": " + v.Summary
	}
	if v.certainty != report.Affected {
		text += " (" + v.Note + ")"
	}
	return strings.TrimRight(text, ".") + ". " + v.advice() + "."
}

func named(artifact report.Artifact) string {
	return strings.TrimSpace(artifact.Name + " " + artifact.Pin())
}

func (v verdict) verb() string {
	switch {
	case v.certainty != report.Affected:
		return "may be affected by"
	case v.Informational != "":
		return "has the " + v.Informational + " notice"
	case v.Artifact.Version == "":
		return "can resolve to a version affected by"
	default:
		return "is affected by"
	}
}

func (v verdict) advice() string {
	switch {
	case v.FixedIn == "" && v.Unlikely:
		return "If that version is right, nothing needs to change"
	case v.FixedIn == "" && v.ClearsAll:
		return "It names no fix, but " + v.Upgrade + " is clear of every known advisory"
	case v.FixedIn == "" && v.Malware && v.certainty == report.Affected:
		return "It is malware: remove it, and replace the secrets of any machine that ran it"
	case v.FixedIn == "":
		return "No fixed version is known"
	case v.Upgrade == "" || v.Upgrade == v.FixedIn:
		return "Fixed in " + v.FixedIn
	case v.ClearsAll:
		return "Fixed in " + v.FixedIn + "; " + v.Upgrade + " clears every known advisory"
	default:
		return "Fixed in " + v.FixedIn + "; " + v.Upgrade + " clears every advisory that has a fix"
	}
}
