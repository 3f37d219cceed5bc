package reporters

import (
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

type jsonFix struct {
	jsonHeader
	Branch       string          `json:"branch,omitempty"`
	Steps        []jsonFixStep   `json:"steps"`
	Remaining    []jsonRemaining `json:"remaining"`
	Repositories []jsonFixed     `json:"repositories"`
}

type jsonFixStep struct {
	Kind       report.StepKind `json:"kind"`
	Repository string          `json:"repository"`
	File       string          `json:"file"`
	Files      []string        `json:"files"`
	Artifact   jsonNamed       `json:"artifact"`
	From       string          `json:"from"`
	To         string          `json:"to"`
	Commit     string          `json:"commit,omitempty"`
	// Clears and Brings are the ids of advisories.
	Clears  []string      `json:"clears"`
	Brings  []string      `json:"brings"`
	Major   bool          `json:"major"`
	Breaks  []jsonFinding `json:"breaks"`
	Notes   []string      `json:"notes"`
	Applied bool          `json:"applied"`
}

type jsonNamed struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

type jsonRemaining struct {
	Key        string    `json:"key"`
	Repository string    `json:"repository"`
	File       string    `json:"file"`
	Artifact   jsonNamed `json:"artifact"`
	Version    string    `json:"version"`
	ID         string    `json:"id"`
	Severity   string    `json:"severity"`
	Because    string    `json:"because"`
	Parent     string    `json:"parent,omitempty"`
	Command    string    `json:"command,omitempty"`
}

type jsonFixed struct {
	Name    string `json:"name"`
	Folder  string `json:"folder"`
	Outcome string `json:"outcome"`
	Commit  string `json:"commit,omitempty"`
	Push    string `json:"push,omitempty"`
}

func fixJSON(header jsonHeader, plan report.Fix) jsonFix {
	doc := jsonFix{header, plan.Branch, []jsonFixStep{}, []jsonRemaining{}, []jsonFixed{}}
	ids := func(findings []report.Finding) []string {
		return append([]string{}, lists.Distinct(mapped(findings, func(f report.Finding) string { return f.Vulnerability().ID }))...)
	}
	for _, repo := range plan.Repositories {
		doc.Repositories = append(doc.Repositories, jsonFixed{repo.Name, repo.Folder, repo.Outcome(), repo.Commit, pushCommand(plan, repo)})
		for _, step := range repo.Steps {
			doc.Steps = append(doc.Steps, jsonFixStep{
				Kind: step.Kind, Repository: repo.Name, File: step.File, Files: step.Files, Artifact: jsonNamed{step.Type, step.Name},
				From: step.From, To: step.To, Commit: step.Commit, Clears: ids(step.Clears), Brings: ids(step.Brings),
				Major: step.Major, Breaks: mapped(step.Breaks, findingJSON), Notes: append([]string{}, step.Notes...), Applied: repo.Applied,
			})
		}
		for _, left := range repo.Remaining {
			finding, artifact := left.Finding, left.Finding.Artifact()
			doc.Remaining = append(doc.Remaining, jsonRemaining{
				Key: finding.Key(), Repository: repo.Name, File: finding.At.File, Artifact: jsonNamed{artifact.Type, artifact.Name}, Version: artifact.Pin(),
				ID: finding.Vulnerability().ID, Severity: finding.Severity.String(), Because: whyLeft(left), Parent: left.Parent, Command: left.Command,
			})
		}
	}
	return doc
}
