package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func BenchmarkPreview(b *testing.B) {
	s := newShop(b)
	for _, command := range []string{"npm test", "rm notes.txt", "git reset --hard", "git clean -fd", "git push --force"} {
		b.Run(command, func(b *testing.B) {
			for b.Loop() {
				s.preview(Request{Line: command, Imminent: true})
			}
		})
	}
}

func BenchmarkPreviewOf200000Files(b *testing.B) {
	s := newShop(b)
	for i := range 200000 {
		path := s.path(fmt.Sprintf("repo/many/%d/%d", i/500, i))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(path), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if !s.preview(Request{Line: "rm -rf many", Imminent: true}).Held() {
			b.Fatal("it passed")
		}
	}
}
