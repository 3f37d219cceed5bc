package reporters

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/blastradius/blastradius/internal/report"
)

func (b *sarifBuilder) addSuppressed(findings []report.Ignored) {
	for _, ignored := range findings {
		first := len(b.Results)
		b.add(ignored.Finding)
		for _, result := range b.Results[first:] {
			result.AddSuppression(sarif.NewSuppression("external").WithJustifcation(report.Plain(ignored.Reason)))
		}
	}
}

// marshalWithSuppressions gives every result a list, as section 3.27.23 asks once any result has one.
// The library would drop an empty list, and write nulls that the schema forbids.
func marshalWithSuppressions(encoder *jsontext.Encoder, result *sarif.Result) error {
	type plainResult sarif.Result
	type suppression struct {
		Kind          string  `json:"kind"`
		Justification *string `json:"justification"`
	}
	suppressions := mapped(result.Suppressions, func(s *sarif.Suppression) suppression { return suppression{s.Kind, s.Justification} })
	return json.MarshalEncode(encoder, struct {
		*plainResult
		Suppressions []suppression `json:"suppressions"`
	}{(*plainResult)(result), suppressions})
}
