package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/report"
)

// Unresolved lists the files with references that the parsers could not resolve, and that no agent has been asked about.
func (v *Visit) Unresolved() []dep.File {
	return slices.DeleteFunc(slices.Clone(v.files), func(file dep.File) bool { return file.Capture.Asked || !v.isUnresolved(file) })
}

func (v *Visit) isUnresolved(file dep.File) bool {
	return v.writes() && file.Capture.Digest != "" && len(file.UnresolvedLines()) > 0
}

// MarkAsked keeps the unresolved files from being asked about again until they change.
func (v *Visit) MarkAsked(ctx context.Context) error {
	inputs, err := v.Index.Store.Inputs(ctx, v.Repository.ID)
	if err != nil {
		return err
	}
	asked := v.Unresolved()
	for i := range asked {
		asked[i].Capture.Asked, asked[i].Inputs = true, inputs[asked[i].Path]
	}
	return v.Index.UpdateFiles(ctx, v.Repository, asked, nil)
}

// CaptureRequest asks an agent to read so many of the files of the repository in a folder.
func CaptureRequest(folder string, files []dep.File, most int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "blastradius could not resolve the dependencies at these lines of the repository %q:\n", folder)
	for _, file := range files[:min(len(files), most)] {
		lines := file.UnresolvedLines()
		fmt.Fprintf(&text, "%.200q %v\n", file.Path, lines[:min(len(lines), most)])
	}
	if len(files) > most {
		fmt.Fprintf(&text, "(%d more files are left for `blastradius index --agent`.)\n", len(files)-most)
	}
	text.WriteString("Read them, and call record_dependencies once with those that you can work out, each at the file and line that spell " +
		"out its name. Change nothing and do not guess; if there are none, or you lack that tool, just stop.")
	return text.String()
}

// Reader reads the repository in a folder, as the request asks, and says how many characters that took.
type Reader func(ctx context.Context, folder, request string) (characters int, err error)

// Capture has an agent read the unresolved files of indexed repositories, one repository at a time.
// It leaves out the files for which something has been recorded. A run that fails is a gap.
func Capture(ctx context.Context, s Services, repos []report.Repository, agent Reader) ([]report.Gap, error) {
	const mostAsked = 100
	var gaps []report.Gap
	for i, repo := range repos {
		visit, err := VisitFolder(ctx, s, repo.Folder, repo.Folder)
		if err != nil {
			return gaps, err
		}
		files := slices.DeleteFunc(slices.Clone(visit.files), func(file dep.File) bool {
			return !visit.isUnresolved(file) || slices.ContainsFunc(file.References, func(r dep.Reference) bool { return r.Recorded })
		})
		if progress := s.Index.Work.Progress; progress != nil {
			progress(i+1, len(repos), repo.Name)
		}
		if len(files) == 0 {
			continue
		}
		request := CaptureRequest(visit.Top, files, mostAsked)
		characters, err := agent(ctx, visit.Top, request)
		if err != nil {
			gaps = append(gaps, report.Gap{At: report.Location{Repository: repo.Name}, Reason: "the agent's run failed: " + err.Error()})
		} else if err := visit.Spend(ledger.Capture, "", max(characters, utf8.RuneCountInString(request)), 0); err != nil {
			return gaps, err
		}
	}
	return gaps, nil
}
