package formats

import (
	"fmt"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
)

// describeContracts gives a line for each call, each file that reads outputs, and each image that is pushed.
func describeContracts(files []dep.File) string {
	var out strings.Builder
	names := func(mentions []dep.Mention) (text string) {
		for _, m := range mentions {
			text += fmt.Sprintf(" %s%s@%s%d", map[dep.MemberKind]string{dep.Secret: "secrets.", dep.Output: "outputs."}[m.Kind], m.Name, m.File, m.Line)
		}
		return text
	}
	for _, file := range files {
		for _, call := range file.Calls {
			fmt.Fprintf(&out, "%s:%d calls %s:%s%s\n", file.Path, call.Line, call.Name, names(call.Names), map[bool]string{true: " ..."}[call.Hidden || call.Inherits])
		}
		if len(file.Reads) > 0 {
			fmt.Fprintf(&out, "%s reads%s\n", file.Path, names(file.Reads))
		}
		for _, p := range file.Publishes {
			fmt.Fprintf(&out, "%s:%d publishes %s from %s [%s]\n", file.Path, p.Line, p.Name, p.Folder, p.Recipe)
		}
	}
	return out.String()
}

func TestCallsAndPushes(t *testing.T) {
	for _, s := range formatSamples(t, "contracts") {
		s.check(t, "clean", describeContracts(loadTexts(s.files)))
	}
}
