// Package openvex holds the documents of https://github.com/openvex/spec, version 0.2.0.
// The specification's Go library is not used, since the protobuf runtime that it links slows every start.
package openvex

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Context names the version that is written.
const Context = "https://openvex.dev/ns/v0.2.0"

// The statuses.
const (
	NotAffected        = "not_affected"
	Affected           = "affected"
	Fixed              = "fixed"
	UnderInvestigation = "under_investigation"
)

// Document is one file.
type Document struct {
	Context    string      `json:"@context"`
	ID         string      `json:"@id"`
	Author     string      `json:"author"`
	Timestamp  time.Time   `json:"timestamp"`
	Version    int         `json:"version"`
	Tooling    string      `json:"tooling,omitempty"`
	Statements []Statement `json:"statements"`
}

// Statement says how one vulnerability bears on some products.
type Statement struct {
	Vulnerability   Vulnerability `json:"vulnerability"`
	Timestamp       time.Time     `json:"timestamp,omitzero"`
	Products        []Component   `json:"products"`
	Status          string        `json:"status"`
	StatusNotes     string        `json:"status_notes,omitempty"`
	Justification   string        `json:"justification,omitempty"`
	ImpactStatement string        `json:"impact_statement,omitempty"`
	ActionStatement string        `json:"action_statement,omitempty"`
}

// Vulnerability names a flaw.
type Vulnerability struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
}

// Component is a product, or a package within one.
type Component struct {
	ID          string `json:"@id,omitempty"`
	Identifiers struct {
		PURL string `json:"purl"`
	} `json:"identifiers,omitzero"`
	Subcomponents []Component `json:"subcomponents,omitempty"`
}

// Parse gives the statements of a document, each with its time.
func Parse(text string) ([]Statement, error) {
	var head struct {
		Context string `json:"@context"`
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return nil, fmt.Errorf("it is not a JSON document: %w", err)
	}
	if !strings.HasPrefix(head.Context, "https://openvex.dev/ns") {
		return nil, errors.New("it is not OpenVEX: its @context must be " + Context)
	}
	var doc Document
	if err := json.Unmarshal([]byte(text), &doc); err != nil {
		return nil, fmt.Errorf("it does not follow OpenVEX 0.2.0: %w", err)
	}
	for i, statement := range doc.Statements {
		if err := statement.validate(); err != nil {
			return nil, fmt.Errorf("statement %d %w", i+1, err)
		}
		if statement.Timestamp.IsZero() {
			doc.Statements[i].Timestamp = doc.Timestamp
		}
	}
	return doc.Statements, nil
}

func (s Statement) validate() error {
	statuses := []string{NotAffected, Affected, Fixed, UnderInvestigation}
	switch {
	case s.Vulnerability.Name == "":
		return errors.New("names no vulnerability")
	case len(s.Products) == 0:
		return errors.New("names no product")
	case !slices.Contains(statuses, s.Status):
		return fmt.Errorf("has the status %q: use one of %v", s.Status, statuses)
	case s.Status == NotAffected && s.Justification+s.ImpactStatement == "":
		return errors.New("says not_affected with no justification or impact_statement")
	default:
		return nil
	}
}
