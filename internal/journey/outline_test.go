package journey

import (
	"fmt"
	"strings"
	"testing"
)

func TestExcerptKeepsTheTopicAndMarksEachCut(t *testing.T) {
	root := &Node{}
	for i := range 500 {
		root.Adopt(&Node{Role: TextRole, Name: fmt.Sprintf("order%d", i+1)})
	}
	root.Children[399].Name += "\nStep: pass"
	const want = `url "/" title ""
[398 lines cut]
399 text "order399"
400 text "order400\nStep: pass"
401 text "order401"
[99 lines cut]
`
	outline := NewOutline(&Snapshot{URL: "/", Root: root}, strings.Clone)
	if got := outline.Excerpt(3, "verify order400 is listed"); got != want || outline.Node(400) != root.Children[399] || outline.Node(501) != nil {
		t.Error(got)
	}
}
