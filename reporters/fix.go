package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// mostCleared is how many advisories a row names.
const mostCleared = 2

func fixPage(plan report.Fix) page {
	isMany := len(plan.Repositories) > 1
	steps := table{title: "Steps", columns: []string{"Repository", "File", "Package", "Change", "Clears"}}
	breaks := table{title: "May break", columns: []string{"Repository", "Package", "What"}}
	left := table{title: "Left", columns: []string{"Repository", "Severity", "Package", "Advisories", "Because"}}
	for _, repo := range plan.Repositories {
		name := when(isMany, repo.Name)
		for _, step := range repo.Steps {
			steps.rows = append(steps.rows, []string{name, step.File, step.Name, changeOf(step), clearsOf(step.Clears, mostCleared)})
			for _, risk := range risksOf(step) {
				breaks.rows = append(breaks.rows, []string{name, step.Name, risk})
			}
		}
		for _, alike := range leftAlike(repo.Remaining) {
			worst := alike[0].Finding
			ids := mapped(alike, func(r report.Remaining) string { return r.Finding.Vulnerability().ID })
			left.rows = append(left.rows, []string{name, severityLabel(worst), pinned(worst.Declared()), few(lists.Distinct(ids), 1), whyLeft(alike[0])})
		}
	}
	return page{tables: []table{steps, breaks, left, outcomesTable(plan)}, notes: []string{fixSummary(plan)}}
}

// fix ends with the commands that push, a line each, so that they can be copied.
func (t *terminal) fix(plan report.Fix) {
	t.page(fixPage(plan), plan.Gaps)
	for _, repo := range plan.Repositories {
		if push := pushCommand(plan, repo); push != "" {
			t.w.WriteString("  " + report.Plain(push) + "\n")
		}
	}
}

func outcomesTable(plan report.Fix) table {
	outcomes := table{title: "Repositories", columns: []string{"Repository", "Outcome", "Cleared", "Left", "Commit"}}
	for _, repo := range plan.Repositories {
		if repo.Outcome() != "clear" && (len(plan.Repositories) > 1 || plan.Branch != "") {
			outcomes.rows = append(outcomes.rows, []string{
				repo.Name, repo.Outcome(), strconv.Itoa(len(clearedIn(repo))), strconv.Itoa(len(repo.Remaining)),
				words(shortHash(repo.Commit), when(repo.Commit != "" && !repo.Applied, "(from an earlier run)")),
			})
		}
	}
	return outcomes
}

func changeOf(step report.FixStep) string {
	return words(shortHash(step.From), "→", shortHash(step.To), when(step.Commit != "", "at "+shortHash(step.Commit)), when(step.Major, "(major)"))
}

// clearsOf names the worst first.
func clearsOf(findings []report.Finding, most int) string {
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b report.Finding) int { return int(b.Severity) - int(a.Severity) })
	return few(lists.Distinct(mapped(findings, func(f report.Finding) string {
		return f.Vulnerability().ID + " (" + severityLabel(f) + ")"
	})), most)
}

// risksOf lists what a reviewer should know of a step.
func risksOf(step report.FixStep) (risks []string) {
	for _, broken := range step.Breaks {
		lines := mapped(broken.Reach, func(use report.Impact) string { return fileLine(use.At) })
		risks = append(risks, few(lines, mostLines)+": "+messageOf(broken))
	}
	if step.Major && len(step.Breaks) == 0 {
		risks = append(risks, step.To+" is a new major: read its release notes")
	}
	if len(step.Brings) > 0 {
		risks = append(risks, "brings the lesser "+clearsOf(step.Brings, mostLines))
	}
	return append(risks, step.Notes...)
}

// leftAlike groups the findings of one package that stay for one reason, worst first.
func leftAlike(remaining []report.Remaining) (groups [][]report.Remaining) {
	remaining = slices.Clone(remaining)
	slices.SortStableFunc(remaining, func(a, b report.Remaining) int { return int(b.Finding.Severity) - int(a.Finding.Severity) })
	positions := map[[2]string]int{}
	for _, left := range remaining {
		key := [2]string{left.Finding.Subject, left.Because}
		if inImage(left.Finding) {
			key[0] = pinned(left.Finding.Declared())
		}
		if _, known := positions[key]; !known {
			positions[key], groups = len(groups), append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], left)
	}
	return groups
}

func whyLeft(left report.Remaining) string {
	isNamed := strings.Contains(left.Because, strings.Join(strings.Split(strings.TrimPrefix(left.Parent, "@"), "@"), " "))
	return join("; ", left.Because, when(!isNamed, "it comes through "+left.Parent), when(left.Command != "", "run `"+left.Command+"`"))
}

func clearedIn(repo report.FixedRepository) (cleared []report.Finding) {
	for _, step := range repo.Steps {
		cleared = append(cleared, step.Clears...)
	}
	return lists.DistinctBy(cleared, report.Finding.Key)
}

func fixSummary(plan report.Fix) string {
	var steps, cleared, left int
	var isApplied, canPush bool
	outcomes := map[string]int{}
	for _, repo := range plan.Repositories {
		if !repo.Failed {
			steps, cleared = steps+len(repo.Steps), cleared+len(clearedIn(repo))
		}
		left += len(repo.Remaining)
		isApplied, canPush = isApplied || repo.Applied, canPush || pushCommand(plan, repo) != ""
		outcomes[repo.Outcome()]++
	}
	var sentences []string
	switch {
	case steps > 0:
		sentences = append(sentences, fmt.Sprintf("%s %s, and %s left.",
			report.Count(steps, "step clears", "steps clear"), report.Count(cleared, "finding", "findings"), report.Count(left, "is", "are")))
	case left > 0:
		sentences = append(sentences, "No step was found, and "+report.Count(left, "finding is", "findings are")+" left.")
	case report.Decisive(plan.Gaps):
		sentences = append(sentences, "No step was made, and the answer is incomplete.")
	default:
		sentences = append(sentences, "Nothing to fix.")
	}
	if len(plan.Repositories) > 1 {
		sentences = append(sentences, fmt.Sprintf("Repositories: %d fixed, %d partly fixed, %d blocked.", outcomes["fixed"], outcomes["partly fixed"], outcomes["blocked"]))
	}
	switch {
	case canPush:
		sentences = append(sentences, "Nothing was pushed. To push:")
	case isApplied:
		sentences = append(sentences, "The files are written: install, and run your tests.")
	case steps > 0:
		sentences = append(sentences, "Nothing was changed: `blastradius fix --write` applies the steps.")
	}
	return words(sentences...)
}

// pushCommand is empty for a repository without a commit.
func pushCommand(plan report.Fix, repo report.FixedRepository) string {
	folder, folderErr := syntax.Quote(repo.Folder, syntax.LangBash)
	branch, err := syntax.Quote(plan.Branch, syntax.LangBash)
	return when(repo.Commit != "" && folderErr == nil && err == nil, "git -C "+folder+" push -u origin "+branch)
}

// CommitMessage says what a repository's steps clear, what they may break, and what is left.
func CommitMessage(repo report.FixedRepository) string {
	ids := lists.Distinct(mapped(clearedIn(repo), func(f report.Finding) string { return f.Vulnerability().ID }))
	moved := report.Count(len(repo.Steps), "dependency", "dependencies")
	if names := lists.Distinct(mapped(repo.Steps, func(step report.FixStep) string { return step.Name })); len(names) == 1 {
		moved = names[0]
	}
	subject := "Upgrade " + moved + " to clear " + report.Count(len(ids), "advisory", "advisories")
	switch len(ids) {
	case 0:
		subject = "Pin " + moved
	case 1:
		subject = "Upgrade " + moved + " to clear " + ids[0]
	}
	var steps, risks []string
	for _, step := range repo.Steps {
		most := len(step.Clears)
		if slices.ContainsFunc(step.Clears, inImage) {
			most = worstFlaws
		}
		steps = append(steps, join(": ", words(step.Name, changeOf(step), "in", step.File), clearsOf(step.Clears, most)))
		risks = append(risks, mapped(risksOf(step), func(risk string) string { return step.Name + ": " + risk })...)
	}
	if len(risks) == 0 {
		risks = []string{"No direct dependency moves to a new major. No tests were run."}
	}
	alike := groupBy(repo.Remaining, func(r report.Remaining) string {
		return cmp.Or(when(inImage(r.Finding), pinned(r.Finding.Declared())), r.Finding.Key()) + r.Because
	})
	left := mapped(alike, func(group []report.Remaining) string {
		ids := lists.Distinct(mapped(group, func(r report.Remaining) string { return r.Finding.Vulnerability().ID }))
		return few(ids, worstFlaws) + " in " + pinned(group[0].Finding.Declared()) + ": " + whyLeft(group[0])
	})
	var message strings.Builder
	message.WriteString(report.Plain(subject) + "\n")
	for _, section := range []struct {
		title string
		lines []string
	}{{"Changes, and what they clear", steps}, {"May break", risks}, {"Left", left}} {
		message.WriteString(when(len(section.lines) > 0, "\n"+section.title+":\n"))
		for _, line := range section.lines {
			message.WriteString("- " + report.Plain(line) + "\n")
		}
	}
	return message.String()
}

// hasFix reports whether it is worth pointing to the fix command. That can only move an image to a newer tag.
func hasFix(findings []report.Finding) bool {
	return slices.ContainsFunc(findings, func(f report.Finding) bool {
		flaw := f.Vulnerability()
		return flaw.FixedIn != "" && (flaw.Image == nil || flaw.Image.Newer != nil)
	})
}
