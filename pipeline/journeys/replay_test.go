package journeys

import (
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/blastradius/blastradius/internal/report"
)

// The replay file in this archive is what version 1 wrote. People commit such files, so it is never to be written anew.
func TestAVersion1ReplayStillRuns(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/replay-v1.txtar")
	if err != nil {
		t.Fatal(err)
	}
	l := newLab(t, &site{html: map[string]string{"/": string(archive.Comment)}})
	for _, file := range archive.Files {
		l.write(file.Name, string(file.Data))
	}
	l.vars["WORD"] = "any word will do"
	for _, step := range l.want("stored", report.Passed, "").Tests[0].Steps {
		if step.Way != report.ByReplay {
			t.Errorf("%s was taken by %s", step.Text, step.Way)
		}
	}
}
