package cvss_test

import (
	"testing"

	"github.com/blastradius/blastradius/internal/cvss"
	"github.com/blastradius/blastradius/internal/report"
)

func TestScore(t *testing.T) {
	for vector, want := range map[string]float64{
		"AV:N/AC:L/Au:N/C:P/I:P/A:P":                                          7.5,
		"(AC:L/AV:N/Au:N/C:C/I:C/A:C/E:F)":                                    10,
		"CVSS:2.0/AV:N/AC:M/Au:N/C:N/I:P/A:N":                                 4.3,
		"CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N":                        6.1,
		"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H/":                       9.8,
		"CVSS:3.1/AC:L/AV:N/PR:H/UI:N/S:U/C:H/I:H/A:H/E:U/RL:O":               7.2,
		"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N":     9.3,
		"CVSS:4.0/E:U/AC:L/AV:N/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N": 8.1,
	} {
		if got, err := cvss.Score(vector); got != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", vector, got, err, want)
		}
	}
}

func TestUnreadableVector(t *testing.T) {
	for _, vector := range []string{"", "7.5", "HIGH", "CVSS:3.1/AV:N", "CVSS:4.0", "CVSS:5.0/AV:N/AC:L/Au:N/C:P/I:P/A:P"} {
		if score, err := cvss.Score(vector); err == nil {
			t.Errorf("%q scores %v", vector, score)
		}
	}
}

func TestBands(t *testing.T) {
	for score, want := range map[float64]report.Severity{
		0: report.Unscored, 0.1: report.Low, 3.9: report.Low, 4: report.Medium, 6.9: report.Medium, 7: report.High, 8.9: report.High, 9: report.Critical,
	} {
		if got := cvss.Severity(score); got != want {
			t.Errorf("%v is %s, want %s", score, got, want)
		}
	}
}

func FuzzScore(f *testing.F) {
	f.Add("AV:N/AC:L/Au:N/C:P/I:P/A:P")
	f.Add("CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H")
	f.Add("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N/E:P")
	f.Fuzz(func(t *testing.T, vector string) {
		if score, _ := cvss.Score(vector); !(0 <= score && score <= 10) {
			t.Errorf("%q scores %v", vector, score)
		}
	})
}
