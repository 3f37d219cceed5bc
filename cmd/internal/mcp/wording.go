package mcp

import "strings"

// forAgent rewords the next steps that name a flag. An agent has tools and their arguments, or can ask its user.
func forAgent(text string) string {
	if !strings.Contains(text, "--") {
		return text
	}
	return strings.NewReplacer(
		"--all lists the locked versions", "include_lockfiles lists the locked versions",
		"choose another --type", "choose another type",
		"ask `blastradius consumers NAME --version RANGE`", "call blast_radius with a version",
		"--base needs", "base needs",
		"check without --base", "check without a base",
		"pass --download", "ask the user to allow downloads",
		"use --offline after", "ask the user to work offline after",
		"by --limit", "by a limit on indexing",
		"--archived and --forks take them in", "the user can have them indexed",
		"pass --major", "set major",
		"pass --id, or --severity low", "set id, or min_severity to low",
		"pass --pin", "run `blastradius fix --pin`",
		"pass --index", "ask the user to pull the team's index",
	).Replace(text)
}
