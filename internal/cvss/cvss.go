// Package cvss scores CVSS 2, 3.0, 3.1 and 4.0 vectors.
package cvss

import (
	"fmt"
	"slices"
	"strings"

	cvss20 "github.com/pandatix/go-cvss/20"
	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"

	"github.com/blastradius/blastradius/internal/report"
)

// The library wants the metrics of versions 2 and 4 in the order of their specifications.
const (
	baseOrder2 = "AV AC Au C I A"
	order4     = "AV AC AT PR UI VC VI VA SC SI SA E CR IR AR MAV MAC MAT MPR MUI MVC MVI MVA MSC MSI MSA S AU R V RE U"
)

// Score gives the base score, or for 4.0 the one score that its specification defines.
// An error means that the score is unknown, not that it is 0.
func Score(vector string) (float64, error) {
	vector = strings.Trim(vector, " /()")
	header, metrics, _ := strings.Cut(vector, "/")
	switch header {
	case "CVSS:4.0":
		return score(cvss40.ParseVector, (*cvss40.CVSS40).Score, header+"/"+strings.Join(sorted(metrics, order4), "/"))
	case "CVSS:3.1":
		return score(cvss31.ParseVector, (*cvss31.CVSS31).BaseScore, vector)
	case "CVSS:3.0":
		return score(cvss30.ParseVector, (*cvss30.CVSS30).BaseScore, vector)
	default:
		// The library refuses a partly given temporal group, which the base score does not need.
		all := sorted(strings.TrimPrefix(vector, "CVSS:2.0/"), baseOrder2)
		base := slices.DeleteFunc(all, func(metric string) bool { return rank(metric, "E RL RC CDP TD CR IR AR") >= 0 })
		return score(cvss20.ParseVector, (*cvss20.CVSS20).BaseScore, strings.Join(base, "/"))
	}
}

func score[V any](parse func(string) (V, error), rate func(V) float64, vector string) (float64, error) {
	parsed, err := parse(vector)
	if err != nil {
		return 0, fmt.Errorf("CVSS vector %q: %w", vector, err)
	}
	return rate(parsed), nil
}

func sorted(metrics, order string) []string {
	return slices.SortedStableFunc(strings.SplitSeq(metrics, "/"), func(a, b string) int { return rank(a, order) - rank(b, order) })
}

// rank is negative for a metric that the order lacks.
func rank(metric, order string) int {
	name, _, _ := strings.Cut(metric, ":")
	return strings.Index(" "+order+" ", " "+name+" ")
}

// Severity is a score's band. Version 2 gets the same bands as the others, as it does in GitHub code scanning.
func Severity(score float64) report.Severity {
	switch {
	case score >= 9:
		return report.Critical
	case score >= 7:
		return report.High
	case score >= 4:
		return report.Medium
	case score > 0:
		return report.Low
	default:
		return report.Unscored
	}
}
