package reporters

import (
	"fmt"

	"github.com/blastradius/blastradius/internal/report"
)

// view is how one document looks. Every document has JSON and a page, which text, compact, Markdown and HTML can lay out.
type view struct {
	json func(jsonHeader) any
	page func(Options) page
	// text and compact are for a document with a look of its own; nil to lay out its page.
	text    func(*terminal)
	compact func(compact)
	// explorer is the report whose advisories HTML lets a reader explore; nil to lay out the page.
	explorer *report.Report
}

// viewOf is the one table of documents.
func viewOf(doc report.Document) (view, error) {
	switch doc := doc.(type) {
	case report.Report:
		return findingsView(doc, func(header jsonHeader) any { return reportJSON(header, doc) }).with(
			func(t *terminal) { t.report(doc) }, func(c compact) { c.report(doc, true) }), nil
	case report.Alerts:
		return findingsView(doc.Report, func(header jsonHeader) any { return alertsJSON(header, doc) }).with(
			func(t *terminal) { t.alerts(doc) }, func(c compact) { c.report(doc.Report, false) }), nil
	case report.Diff:
		return newView(doc, diffJSON, diffPage).with(func(t *terminal) { t.diff(doc) }, func(c compact) { c.diff(doc) }), nil
	case report.Preview:
		return newView(doc, previewJSON, previewPage).with(func(t *terminal) { t.preview(doc) }, nil), nil
	case report.Fix:
		return newView(doc, fixJSON, fixPage).with(func(t *terminal) { t.fix(doc) }, nil), nil
	case report.References:
		return newView(doc, referencesJSON, referencesPage), nil
	case report.Bill:
		return newView(billListing(doc), referencesJSON, referencesPage), nil
	case report.Hygiene:
		return newView(doc, hygieneJSON, hygienePage), nil
	case report.Repositories:
		return newView(doc, repositoriesJSON, repositoriesPage), nil
	case report.Stats:
		return newView(doc, statsJSON, statsPage), nil
	case report.Advisories:
		return newView(doc.Coverage, advisoriesJSON, coveragePage), nil
	case report.Saves:
		return newView(doc, savesJSON, savesPage), nil
	case report.Cost:
		return newView(doc, costJSON, costPage), nil
	default:
		return view{}, fmt.Errorf("%T has no view", doc)
	}
}

func newView[D, J any](doc D, asJSON func(jsonHeader, D) J, asPage func(D) page) view {
	return view{json: func(header jsonHeader) any { return asJSON(header, doc) }, page: func(Options) page { return asPage(doc) }}
}

func findingsView(result report.Report, asJSON func(jsonHeader) any) view {
	return view{json: asJSON, page: func(options Options) page { return reportPage(result, options) }, explorer: &result}
}

func (v view) with(text func(*terminal), compact func(compact)) view {
	v.text, v.compact = text, compact
	return v
}
