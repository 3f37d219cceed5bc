package cli

import (
	"fmt"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

type severityFlag struct{ *report.Severity }

func (severityFlag) Type() string { return "SEVERITY" }

func (f severityFlag) Set(label string) (err error) {
	*f.Severity, err = report.ParseSeverity(label)
	return err
}

// failOnFlag is a severity, or "none".
type failOnFlag struct{ *pipeline.Policy }

func (failOnFlag) Type() string     { return "SEVERITY" }
func (f failOnFlag) String() string { return f.FailOn.String() }

func (f failOnFlag) Set(label string) error {
	if f.Never = label == "none"; f.Never {
		return nil
	}
	if err := (severityFlag{&f.FailOn}).Set(label); err != nil {
		return fmt.Errorf("%w, or none", err)
	}
	return nil
}

type typeFlag struct{ kind *ecosystem.Type }

func (typeFlag) Type() string     { return "TYPE" }
func (f typeFlag) String() string { return string(*f.kind) }

func (f typeFlag) Set(name string) (err error) {
	*f.kind, err = ecosystem.ParseType(name)
	return err
}
