package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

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
	f.Never = label == "none"
	if f.Never {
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

// registerFilter adds the flags that narrow an answer to one team's part.
func registerFilter(cmd *cobra.Command, filter *pipeline.Filter) {
	cmd.Flags().StringArrayVar((*[]string)(&filter.Repositories), "repo", nil, "only the repositories whose name fits `GLOB`; may repeat")
	cmd.Flags().StringArrayVar(&filter.Owners, "owner", nil, "only what CODEOWNERS gives to `NAME`; may repeat")
	cmd.Flags().Func("scope", "only this `SCOPE`: production, development or test; may repeat", func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			scope, err := report.ParseScope(name)
			if err != nil {
				return err
			}
			filter.Scopes = append(filter.Scopes, scope)
		}
		return nil
	})
}
