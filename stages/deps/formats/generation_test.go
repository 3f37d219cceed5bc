package formats

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGenerationRisesWithTheFormats(t *testing.T) {
	const golden = "testdata/generation.txt"
	var marks []string
	for _, format := range All() {
		if !strings.HasSuffix(format.Name, " in jinja") {
			marks = append(marks, fmt.Sprintf("%s/%d\n", format.Name, format.Version))
		}
	}
	slices.Sort(marks)
	got := fmt.Sprintln(Generation) + strings.Join(marks, "")
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	var recorded int
	if _, err := fmt.Sscan(string(want), &recorded); err != nil {
		t.Fatal(err)
	}
	if *update && Generation > recorded {
		want = []byte(got)
		if err := os.WriteFile(golden, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("the formats have changed: raise Generation, then run this test with -update (-want +got):\n%s", diff)
	}
}
