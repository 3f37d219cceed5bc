package fetch_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/blastradius/blastradius/stages/deps/fetch"
)

func sharedFile(b *testing.B, path string) []byte {
	content, err := os.ReadFile("../../../../shared/data/" + path)
	if err != nil {
		b.Skip(err)
	}
	return content
}

func realNPM(b *testing.B) fs.FS {
	return fstest.MapFS{"npm/all.zip": {Data: sharedFile(b, "osv/npm/all.zip")}}
}

func BenchmarkImport(b *testing.B) {
	folder := realNPM(b)
	for b.Loop() {
		if _, err := fetch.Import(b.Context(), openStore(b), folder); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkOffline(b *testing.B) {
	db := openStore(b)
	if _, err := fetch.Import(b.Context(), db, realNPM(b)); err != nil {
		b.Fatal(err)
	}
	var names []string
	for line := range strings.Lines(string(sharedFile(b, "lockfiles/pnpm9-tanstack-query/packages.tsv"))) {
		names = append(names, strings.Split(line, "\t")[1])
	}
	refs := npm(names...)
	for b.Loop() {
		if result, err := fetch.Advisories(b.Context(), db, offline(1), slices.Values(refs)); err != nil || result.Records == 0 {
			b.Fatal(result.Records, err)
		}
	}
}
