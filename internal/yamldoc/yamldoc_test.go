package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		"a: 1\n---\nb: [\n---\nc: 3\n":            "line 3: not valid YAML: sequence end token ']' not found",
		"a: 1\n---\nb: *x\n---\nc: 3\n":           "line 3: an alias names no earlier anchor",
		"a: 1\n---\nb: >password\n  x\n---\nc: 3": "line 3: not valid YAML: invalid header option",
	} {
		docs, err := Parse(source)
		if fmt.Sprint(err) != want || len(docs) != 2 {
			t.Errorf("%q: got %d documents and %v, want the two sound ones and %s", source, len(docs), err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, source := range map[string]string{
		"nested more than 200 deep":   strings.Repeat("[", maxDepth+1),
		"more than 5000 keys":         strings.Repeat("a: 1\n", maxKeys+1),
		"longer than 1024 bytes":      strings.Repeat("k", maxKeyLength+1) + ": 1",
		"more than 400000 brackets":   strings.Repeat("- a\n", maxMarks+1),
		"expand to more than 1000000": "a: &a [" + strings.Repeat("x, ", 1000) + "]\nb: [" + strings.Repeat("*a, ", 1000) + "]",
	} {
		if _, err := Parse(source); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestComment(t *testing.T) {
	docs, err := Parse("# above\na: 'x # y' #  v1 \nb: z\n")
	if err != nil || docs[0].Get("a").Comment != "v1" || docs[0].Get("b").Comment != "" {
		t.Errorf("got %+v, %v", docs[0].Get("a"), err)
	}
}

func TestNoBreakSpaceAfterKey(t *testing.T) {
	docs, err := Parse("- a:\u00a0b\n  c: d:\u00a0e\n")
	if err != nil || docs[0].Items[0].Get("a").Text() != "b" || docs[0].Items[0].Get("c").Text() != "d:\u00a0e" {
		t.Errorf("got %+v, %v", docs, err)
	}
}

func TestMaskTemplate(t *testing.T) {
	for source, want := range map[string]string{
		"a: {{ .b }}:{{ .c }}\n":                  "a: @:@\n",
		"  {{- if .a }}\n  b: 1\n  {{- end }}\n":  "\n  b: 1\n\n",
		"a: {{ f \"}}\" `}}` }}\nb: 1\n":          "a: @\nb: 1\n",
		"{{/* a\n}} b */}}\nc: 1\n":               "\n\nc: 1\n",
		"a: x{{ if .b }}-y{{ end }}\nc: {{ .open": "a: x@-y@\nc: @",
	} {
		if got := strings.ReplaceAll(MaskTemplate(source), Masked, "@"); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestOutline(t *testing.T) {
	var got []string
	for _, entry := range Split("a: 1\n---\n# b\n'c' : d:e # f\ng: |\n  h: i\nj:\n- - k: \"l\n      m: n\"\n  - o\n")[1].Outline() {
		got = append(got, fmt.Sprintf("%d %s=%s", entry.Line, entry.Key, entry.Value))
	}
	if diff := cmp.Diff([]string{"4 c=d:e", "5 g=|", "7 j=", `8 k="l`, "10 =o"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNarrowed(t *testing.T) {
	for source, want := range map[string]string{
		"a:\n  b: 1\n  c: 2\n# d\nimage: x\n":        "a:\n\n\n\nimage: x\n",
		"- a:\n  - b\n  - c\n  image: x\n":           "- a:\n\n\n  image: x\n",
		"a: |\n  b\n  c\nd: 1\n":                     "a:\n\n\nd: 1\n",
		"image:\n  a:\n    b: 1\n    c: 2\n":         "same",
		"tag:\n  1.0\nother: >-\n  2.0\n":            "same",
		"a:\n  b: &x 1\n  c: 2\nimage: *x\n":         "same",
		"a: \"b\n  # c\"\nd: [\n  e,\n  f,\n  ]\n":   "same",
		"a:\n  b: 1\n  c: |\n    text of an image\n": "same",
	} {
		if want == "same" {
			want = source
		}
		if got := Split(source)[0].narrowed([]string{"image"}); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

// lostByNarrowing lists the values under a key with the word that ParseAbout gives otherwise than Parse.
func lostByNarrowing(source, word string) (lost []string) {
	for _, document := range Split(source) {
		whole, err := document.Parse()
		narrow, narrowErr := document.ParseAbout(word)
		if err != nil {
			continue
		}
		if narrowErr != nil {
			return []string{narrowErr.Error()}
		}
		want, got := leaves{}, leaves{}
		want.addOurs("", whole)
		got.addOurs("", narrow)
		for path, value := range want {
			if strings.Contains(path, word) && got[path] != value {
				lost = append(lost, fmt.Sprintf("%s: %s, not %s", path, got[path], value))
			}
		}
	}
	return lost
}

func FuzzParseAbout(f *testing.F) {
	f.Add("a:\n  b: 1\n  c:\n  - d\n  - e\n  image: x # y\nf: |\n  g\n  h\n")
	f.Add("- a: &b [c, {image: d}]\n  e: *b\n---\n? image\n: {{ f }}\n")
	f.Fuzz(func(t *testing.T, source string) {
		if masked := MaskTemplate(source); strings.Count(masked, "\n") != strings.Count(source, "\n") {
			t.Errorf("masking moved lines: %q", masked)
		}
		// Where the two libraries read a text differently, there is no right answer to keep.
		lost := lostByNarrowing(source, "image")
		if len(lost) > 0 && readsAsOracle(source) {
			t.Error(lost)
		}
	})
}

func readsAsOracle(source string) bool {
	want, ok := oracleLeaves(source)
	docs, err := Parse(source)
	got := leaves{}
	for i, doc := range docs {
		got.addOurs(fmt.Sprint(i), doc)
	}
	return ok && err == nil && !strings.Contains(source, "\r") && cmp.Equal(want, got)
}
