package report

import "testing"

func TestScore(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		tests []Journey
		want  int
	}{
		{nil, none},
		{[]Journey{{Weight: 3, Outcome: Passed}, {Weight: 2, Outcome: Failed}, {Weight: 1, Outcome: Passed}}, 67},
		{[]Journey{{Weight: 1, Outcome: Passed}, {Weight: 1, Outcome: Failed}, {Weight: 3, Outcome: Skipped}}, 50},
		{[]Journey{{Weight: 999, Outcome: Passed}, {Weight: 1, Outcome: Failed}}, 99},
		{[]Journey{{Weight: 1, Outcome: NotRun}}, none},
	} {
		got, ok := (Journeys{Tests: c.tests}).Score()
		if !ok {
			got = none
		}
		if got != c.want {
			t.Errorf("%+v: %d, want %d", c.tests, got, c.want)
		}
	}
}
