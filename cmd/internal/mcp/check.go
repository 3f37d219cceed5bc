package mcp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/session"
)

func (s Server) addCheck(server *sdk.Server) {
	type input struct {
		Repository string `json:"repository,omitempty" jsonschema:"a folder, or an indexed repository's owner/name; by default the folder that the session started in"`
		Base       string `json:"base,omitempty" jsonschema:"a git revision, such as HEAD or origin/main: report only what has been added and cleared since"`
		Scope      string `json:"scope,omitempty" jsonschema:"only this scope: production, development or test"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name: "check", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(true)},
		Description: "The advisories that reach one repository's pins as its files are now, most pressing first, each with the upgrade that clears it. " +
			"Call it after changing dependencies. It sends public package names to OSV, unless the user works offline.",
	}, handler(s, func(ctx context.Context, env session.Session, in input) (report.Document, error) {
		filter, err := filterOf("", "", in.Scope)
		if err != nil {
			return nil, err
		}
		request := pipeline.Request{Base: in.Base, Filter: filter}
		if err := locate(ctx, env, cmp.Or(in.Repository, "."), &request); err != nil {
			return nil, err
		}
		result, err := env.Checker().Check(ctx, request)
		pipeline.Gate(&result, pipeline.Policy{FailOn: report.High})
		return result, err
	}))
}

// locate points a request at a folder, or at the rows of a repository that has no checkout here.
func locate(ctx context.Context, env session.Session, name string, request *pipeline.Request) error {
	if _, err := os.Stat(name); err == nil {
		request.Paths = []string{name}
		return nil
	}
	repos, err := env.Index().Named(ctx, []string{name})
	switch {
	case err != nil:
		return err
	case repos[0].Folder != "":
		request.Paths = []string{repos[0].Folder}
	case request.Base != "":
		return fmt.Errorf("%s has no checkout here, so it cannot be compared with a revision: leave base out", name)
	default:
		request.Filter.Repositories = []string{repos[0].Label}
	}
	return nil
}

// filterOf takes an empty text for no limit.
func filterOf(repository, owner, scope string) (pipeline.Filter, error) {
	filter := pipeline.Filter{Repositories: strings.Fields(repository), Owners: strings.Fields(owner)}
	if scope == "" {
		return filter, nil
	}
	only, err := report.ParseScope(scope)
	filter.Scopes = []report.FindingScope{only}
	return filter, err
}
