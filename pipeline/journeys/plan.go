package journeys

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/draft"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

// plan drafts a test for each route. One that fails stops no other.
func (e *execution) plan(ctx context.Context) {
	var drafts []report.Draft
	for _, d := range e.result.Drafts {
		address, err := e.addressOf(ctx, d.Route)
		if err == nil && address == "" && len(e.Routes) == 0 {
			e.warn(report.Gap{Reason: "no draft for " + d.Route + ", as no link to it was found: name an address with --route"})
			continue
		} else if err == nil {
			d.Content, err = e.draft(ctx, d.Route, address)
		}
		if err == nil && e.Write {
			err = e.folder.Create(relativeTo(e.folder, d.File), []byte(d.Content))
			d.Written = err == nil
		}
		if errors.Is(err, fs.ErrExist) {
			d.Problem = d.File + " exists, and a draft never overwrites"
		} else if err != nil {
			_, d.Problem = verify.OutcomeOf(ctx, err, e.secrets)
		}
		drafts = append(drafts, d)
	}
	e.result.Drafts = drafts
}

// addressOf looks for a link to a route that has parameters, on the pages above it. It is empty when there is none.
func (e *execution) addressOf(ctx context.Context, route string) (address string, err error) {
	if !journey.IsPattern(route) {
		return route, nil
	}
	pages := append(slices.Collect(maps.Keys(e.impact.Pages)), route)
	for above := path.Dir(journey.PagePath(route)); ; above = path.Dir(above) {
		if !journey.IsPattern(above) {
			err = e.open(ctx, above, func(page *journey.Snapshot) error {
				for _, link := range page.Root.Find(func(n *journey.Node) bool { return n.Role == "link" && e.site.Owns(n.Value) }) {
					if address == "" && slices.Contains(journey.Serving(pages, link.Value), route) {
						address = e.site.Relative(link.Value)
					}
				}
				return nil
			})
		}
		if address != "" || err != nil || above == "/" {
			return address, err
		}
	}
}

func (e *execution) open(ctx context.Context, address string, use func(*journey.Snapshot) error) error {
	address, err := e.site.Resolve(address)
	if err != nil {
		return err
	}
	return e.visit(ctx, outset{session: e.session, address: address}, func(_ journey.Window, tester *verify.Tester) error { return use(tester.Page()) })
}

func (e *execution) draft(ctx context.Context, route, address string) (content string, err error) {
	if address == "" {
		return "", errors.New("no link to it was found: name an address with no parameters")
	}
	err = e.open(ctx, address, func(snapshot *journey.Snapshot) (err error) {
		if snapshot.Status >= 400 {
			return fmt.Errorf("the page came with status %d", snapshot.Status)
		} else if !journey.Overlap(snapshot.URL, address) && len(snapshot.Root.Find(isPasswordField)) > 0 {
			return errors.New("the page led to a login form: configure auth")
		}
		page := draft.Page{Route: route, Address: e.Clean(address), Snapshot: snapshot, Changed: e.impact.Files[route], Clean: e.Clean}
		d, source := draft.Smoke(page), "the page's headings"
		if e.HasModel {
			d, err = draft.Ask(ctx, e.Model, page, e.config.Browser.SnapshotLines)
			source = "a model's reading of the page"
		}
		content = e.secrets.Mask(d.YAML(route, fmt.Sprintf("Drafted by `blastradius journey plan` on %s for %s, from %s.", e.env.Now.Format(time.DateOnly), route, source)))
		return err
	})
	if err != nil {
		return "", err
	}
	return content, nil
}
