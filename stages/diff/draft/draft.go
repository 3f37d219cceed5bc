// Package draft writes a first test for a page that has none. A draft is never run here.
package draft

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// Page is what a draft is made from.
type Page struct {
	// Route is what the test will cover, and Address the path that was opened for it.
	Route, Address string
	Snapshot       *journey.Snapshot
	// Changed are the files of the diff that reach the route.
	Changed []string
	// Clean takes the secrets and the hosts out of a text.
	Clean func(string) string
}

// Draft is a test that no one has reviewed.
type Draft struct {
	Summary  string
	Priority journey.Priority
	Tags     []string
	Steps    []string
}

func (p Page) opening() string { return "navigate to " + strings.ReplaceAll(p.Address, " ", "%20") }

// Smoke checks that the page opens and has its headings.
func Smoke(page Page) Draft {
	const mostHeadings = 3
	d := Draft{Summary: page.Route + " opens", Priority: "P2", Tags: []string{"smoke"}, Steps: []string{page.opening()}}
	headings := page.Snapshot.Root.Find(func(n *journey.Node) bool { return n.Role == "heading" && !n.Unseen })
	slices.SortStableFunc(headings, func(a, b *journey.Node) int { return a.Level - b.Level })
	for _, heading := range headings {
		if text, ok := page.quote(heading.Name); ok && len(d.Steps) <= mostHeadings && !slices.Contains(d.Steps, "verify the heading "+text+" is shown") {
			d.Steps = append(d.Steps, "verify the heading "+text+" is shown")
		}
	}
	if title, ok := page.quote(page.Snapshot.Title); ok && len(d.Steps) == 1 {
		d.Steps = append(d.Steps, "verify the title is "+title)
	} else if len(d.Steps) == 1 {
		d.Steps = append(d.Steps, "verify the page loads")
	}
	return d
}

// quote refuses text that holds a secret, or that a step would read as more than text.
func (p Page) quote(text string) (string, bool) {
	if text == "" || p.Clean(text) != text || strings.Contains(text, "{{") {
		return "", false
	}
	for _, marks := range [][2]string{{`"`, `"`}, {"`", "`"}, {"“", "”"}} {
		if !strings.Contains(text, marks[1]) {
			return marks[0] + text + marks[1], true
		}
	}
	return "", false
}

const rules = `You write one short end-to-end test for a web page, about the part that the changed files touch.
Use only controls that are on the page, by their exact names. Write out every value to type; a credential is a placeholder such as {{env.TEST_PASSWORD}}.
Follow each submit or click with a check of its outcome, and end with one. Prefer these forms, which run without a model:
navigate to /path | click the "Name" button | click "Name" for "Row text" | fill the "Label" field with "value" | select "Option" from "Label" | check "Label" | press Enter
verify the text "..." is shown | verify the text "..." is not shown | verify the heading "..." is shown | verify the URL is /path
Priority is P0 for money or login, P1 for a main flow, else P2.
` + journey.PageRules

// MostCalls is the most that one draft asks of a model.
const MostCalls = 2

// Ask has a model write the test, and tells it once what is wrong with its first try.
func Ask(ctx context.Context, model journey.Model, page Page, lines int) (d Draft, err error) {
	const mostFiles = 30
	text, texts := journey.Schema{"type": "string"}, journey.Schema{"type": "array", "items": journey.Schema{"type": "string"}}
	changed := page.Clean(strings.Join(page.Changed[:min(len(page.Changed), mostFiles)], ", "))
	prompt := journey.Prompt{
		Name: "test", System: rules,
		User: fmt.Sprintf("Route: %s\nChanged files: %s\nPage:\n%s", page.Address, changed, journey.NewOutline(page.Snapshot, page.Clean).Excerpt(lines, changed)),
		Schema: journey.Object(map[string]journey.Schema{
			"summary": text, "priority": {"type": "string", "enum": []string{"P0", "P1", "P2"}}, "tags": texts, "steps": texts,
		}),
	}
	for range MostCalls {
		reply, askErr := model.Ask(ctx, prompt)
		if askErr != nil {
			return d, askErr
		}
		if d, err = page.accept(reply.JSON); err == nil {
			return d, nil
		}
		prompt.User += "Your last draft was refused: " + err.Error() + "\n"
	}
	return d, fmt.Errorf("the model's draft was refused: %w", err)
}

func (p Page) accept(reply []byte) (d Draft, err error) {
	if json.Unmarshal(reply, &d) != nil || strings.TrimSpace(d.Summary) == "" || d.Priority.Weight() == 0 {
		return d, errors.New("it does not fit the schema")
	}
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	d.Steps, d.Tags = slices.DeleteFunc(d.Steps, isBlank), slices.DeleteFunc(d.Tags, isBlank)
	if i := slices.IndexFunc(d.Steps, journey.LacksValue); i >= 0 {
		return d, fmt.Errorf("the step %q gives no value to type", d.Steps[i])
	} else if len(d.Steps) == 0 || !strings.Contains(strings.ToLower(d.Steps[len(d.Steps)-1]), "verify") {
		return d, errors.New("its last step verifies nothing")
	}
	if !strings.HasPrefix(strings.ToLower(d.Steps[0]), "navigate to ") {
		d.Steps = slices.Insert(d.Steps, 0, p.opening())
	}
	return d, nil
}
