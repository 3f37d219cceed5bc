package mcp

import (
	"cmp"
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/query"
	"github.com/blastradius/blastradius/pipeline/session"
)

func typeHelp() string { return fmt.Sprintf(" Types: %v.", ecosystem.Types()) }

// optionalType is empty for every type.
func optionalType(name string) (ecosystem.Type, error) {
	if name == "" {
		return "", nil
	}
	return ecosystem.ParseType(name)
}

func (s Server) addBlastRadius(server *sdk.Server) {
	type input struct {
		Identifier string `json:"identifier" jsonschema:"a name or glob, such as react, actions/checkout or ghcr.io/acme/api; or several, one on each line, each with its own @range"`
		Version    string `json:"version,omitempty" jsonschema:"only the pins that are, or may be, this version or within this range"`
		Locked     bool   `json:"include_lockfiles,omitempty" jsonschema:"also list the versions that only a lockfile names"`
		Type       string `json:"type,omitempty" jsonschema:"only this type, where several share the name"`
		Except     string `json:"exclude_repository,omitempty" jsonschema:"a repository to leave out, such as the one you are in: owner/name or its folder"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name: "blast_radius", Annotations: readOnly(),
		Description: "Which repositories use a dependency, where, and how tightly they pin it, worst-pinned first. " +
			"An unpinned consumer gets a change at once; a sha-pinned one never does." + typeHelp(),
	}, handler(s, func(ctx context.Context, env session.Session, in input) (report.Document, error) {
		kind, typeErr := optionalType(in.Type)
		names, err := query.ParseList(in.Identifier)
		if err := cmp.Or(typeErr, err); err != nil {
			return nil, err
		}
		request := query.ConsumerRequest{Names: names, Type: kind, Except: in.Except, Version: in.Version, All: in.Locked}
		return query.Consumers(ctx, env.Index(), env.Advisories(), request)
	}))
}

func (s Server) addHygiene(server *sdk.Server) {
	type input struct {
		Type      string `json:"type,omitempty" jsonschema:"only this type"`
		Consumers int    `json:"min_consumers,omitempty" jsonschema:"only what at least so many repositories use; 2 by default"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name: "hygiene", Annotations: readOnly(),
		Description: "The dependencies that repositories share, worst-pinned first, with version drift flagged." + typeHelp(),
	}, handler(s, func(ctx context.Context, env session.Session, in input) (report.Document, error) {
		kind, err := optionalType(in.Type)
		if err != nil {
			return nil, err
		}
		return query.Hygiene(ctx, env.Index(), kind, cmp.Or(in.Consumers, 2))
	}))
}

func (s Server) addAlerts(server *sdk.Server) {
	type input struct {
		Severity   string `json:"min_severity,omitempty" jsonschema:"low (the default), medium, high or critical"`
		ID         string `json:"id,omitempty" jsonschema:"only this advisory, such as GHSA-… or CVE-…"`
		Repository string `json:"repository,omitempty" jsonschema:"only the repositories with this name, or that fit this glob"`
		Owner      string `json:"owner,omitempty" jsonschema:"only what CODEOWNERS gives to this owner"`
		Scope      string `json:"scope,omitempty" jsonschema:"only this scope: production, development or test"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name: "alerts", Annotations: readOnly(),
		Description: "The open advisories that reach the pins of the indexed repositories, worst first, each pin with the upgrade that clears it.",
	}, handler(s, func(ctx context.Context, env session.Session, in input) (report.Document, error) {
		floor, floorErr := report.ParseSeverity(cmp.Or(in.Severity, report.Low.String()))
		filter, err := filterOf(in.Repository, in.Owner, in.Scope)
		if err := cmp.Or(floorErr, err); err != nil {
			return nil, err
		}
		env.OSV = nil
		return env.Checker().Alerts(ctx, pipeline.AlertRequest{Floor: floor, ID: in.ID, Filter: filter})
	}))
}

func (s Server) addRecord(server *sdk.Server) {
	type dependency struct {
		Type       string `json:"type"`
		Identifier string `json:"identifier" jsonschema:"the name, without a version"`
		Spec       string `json:"version_spec,omitempty" jsonschema:"the version exactly as the file writes it"`
		File       string `json:"file_path" jsonschema:"relative to the repository"`
		Line       int    `json:"line_number" jsonschema:"the line that spells out the name, from 1"`
	}
	type input struct {
		Repository   string       `json:"repository" jsonschema:"an indexed repository: owner/name or its folder"`
		Dependencies []dependency `json:"dependencies"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name:        "record_dependencies",
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
		Description: "Record dependencies that the parsers could not resolve, or in files that they do not read. " +
			"Each is checked against its file, and replaces what was recorded for that file before." + typeHelp(),
	}, handler(s, func(ctx context.Context, env session.Session, in input) (report.Document, error) {
		var refs []dep.Reference
		for _, d := range in.Dependencies {
			refs = append(refs, dep.Reference{
				Artifact: dep.Artifact{Type: ecosystem.Type(d.Type), Name: d.Identifier}, Spec: d.Spec, File: d.File, Span: dep.Span{Line: d.Line},
			})
		}
		return agent.Record(ctx, env.Index(), in.Repository, refs)
	}))
}
