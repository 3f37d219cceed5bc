package xmldoc

import (
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/tree"
)

func TestPlaces(t *testing.T) {
	root, err := Parse("<?xml version='1.0' encoding='ISO-8859-1'?>\n<p:a xmlns:p='x'>\n <b One=\"it's\"\n  two='2'/>\n <c> 1.0 </c><c>a&amp;<!-- -->b</c>\n</p:a>")
	if err != nil {
		t.Fatal(err)
	}
	got := []tree.Token{root.Get("b").Attribute("one"), root.Get("b").Attribute("two"), root.Get("c").Token(), root.All("c")[1].Token(), root.Get("x", "y").Token()}
	want := []tree.Token{{Text: "it's", Line: 3, Column: 10}, {Text: "2", Line: 4, Column: 8}, {Text: "1.0", Line: 5, Column: 6}, {Text: "a&b", Line: 5}, {}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFaults(t *testing.T) {
	for text, cause := range map[string]string{
		"":           "0 root elements",
		"<a><b></a>": "closed by",
		"<a>":        "unexpected EOF",
		`<!DOCTYPE a [<!ENTITY x SYSTEM "file:///etc/hostname">]><a>&x;</a>`: "invalid character entity",
		strings.Repeat("<a>", 300): "200 levels",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("<a b='c'><d>e</d><![CDATA[f]]></a>")
	f.Fuzz(func(t *testing.T, text string) {
		if root, err := Parse(text); err == nil && root.Line < 1 {
			t.Errorf("the root is on line %d", root.Line)
		}
	})
}
