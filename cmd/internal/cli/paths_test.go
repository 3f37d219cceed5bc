package cli

import (
	"fmt"
	"testing"

	"github.com/blastradius/blastradius/pipeline"
)

func TestAnAnswerAboutManyRepositoriesGivesOnlyTheShortestPath(t *testing.T) {
	t.Parallel()
	const manifest = `{"dependencies": {"near": "1.0.0", "far": "1.0.0"}}`
	const lockfile = `{"lockfileVersion": 3, "packages": {"": ` + manifest + `,
		"node_modules/near": {"version": "1.0.0", "dependencies": {"leaf": "1.0.0"}},
		"node_modules/far": {"version": "1.0.0", "dependencies": {"between": "1.0.0"}},
		"node_modules/between": {"version": "1.0.0", "dependencies": {"leaf": "1.0.0"}},
		"node_modules/leaf": {"version": "1.0.0"}}}`
	u := newUser(t)
	add := func(number int) string {
		return checkout(t, fmt.Sprint("acme/app-", number), map[string]string{"package.json": manifest, "package-lock.json": lockfile}).Dir
	}
	index := []string{"index"}
	for number := range pipeline.FewRepositories {
		index = append(index, add(number))
	}
	u.run(0, index...)
	u.says(u.run(0, "consumers", "leaf", "--all", "--format", "json"), "near@1.0.0", "far@1.0.0")
	u.run(0, "index", add(pipeline.FewRepositories))
	u.says(u.run(0, "consumers", "leaf", "--all", "--format", "json"), "near@1.0.0", "!far@1.0.0")
}
