package jsondoc

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestParseKeepsLinesAndText(t *testing.T) {
	root, err := Parse("// note\n{\"a\": 1,\n /* two\n lines */ \"b\": [1.10, \"\\u00e9 // x\",],\n \"a\": {\"c\": true},}")
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(root.Get("b").Texts(), "|"); got != "1.10|é // x" || root.Get("b").Line != 4 {
		t.Errorf("b is %q on line %d", got, root.Get("b").Line)
	}
	if last := root.Get("a", "c"); len(root.Fields) != 2 || last.Text() != "true" || last.Line != 5 {
		t.Errorf("the last of two keys does not win: %+v", root.Fields)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                     "empty",
		"{\n\"a\": [1,":           "line 2: the JSON ends early",
		"{\n\"a\": 'b'}":          "line 2: not valid JSON",
		"{}\n{}":                  "line 2: text follows",
		"{\n<<<<<<< HEAD\n}":      "line 2: merge-conflict",
		strings.Repeat("[", 1000): "nested deeper",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"a": "b\n", "c": [1, null, {}], "a": "d"}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse(text)
		var want map[string]any
		if json.Unmarshal([]byte(text), &want) != nil || len(text) > maxDepth || strings.ToValidUTF8(text, "") != text {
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
