package tomldoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

const sample = `top.dotted = 1.10
[[item]]
name = "a\u00e9"
[[item]]
name = '''b'''
[item.inner]
list = [
  "x", # note
  {key = true},
]
`

func TestParseKeepsLinesAndText(t *testing.T) {
	root, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	items := root.Get("item").Elements()
	list := items[1].Get("inner", "list").Elements()
	got := fmt.Sprintln(root.Get("top", "dotted").Text(), items[0].Get("name").Text(), items[1].Get("name").Text(),
		items[1].Line, list[0].Line, list[1].Get("key").Text(), list[1].Line)
	if want := "1.10 aé b 4 8 true 9\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	var wide strings.Builder
	for i := range 2 * wideTable {
		fmt.Fprintf(&wide, "k%d = 1\n", i)
	}
	for text, want := range map[string]string{
		"a = 1\na = 2":                          `line 2: not valid TOML: "a" is defined twice`,
		wide.String() + "k40 = 2":               `"k40" is defined twice`,
		"a = 1\n[a]":                            "line 2: not valid TOML",
		"a = 1\nb = oops\nc = 1":                "line 2: not valid TOML",
		"a = 1\nb = [\n\"c\",":                  "line 3: the TOML ends early: the file is truncated",
		"a = 1\nb = \"c":                        "line 2: the TOML ends early: the file is truncated",
		"a = 1\n<<<<<<< HEAD\n":                 "line 2: merge-conflict",
		"a = " + strings.Repeat("[", 5_000_000): "line 1: ",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("a = \"b\"\n'c d' = \"\"\"\ne\"\"\"")
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse(text)
		var want map[string]any
		if toml.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if err != nil || len(root.Entries()) != len(want) {
			t.Fatalf("got %+v and %v, want %v", root, err, want)
		}
		for key, value := range want {
			if text, ok := value.(string); ok && root.Get(key).Text() != text {
				t.Errorf("%q: got %q, want %q", key, root.Get(key).Text(), text)
			}
		}
	})
}
