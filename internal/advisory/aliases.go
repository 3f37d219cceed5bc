package advisory

// aliasSets maps an id to another that names the same flaw; the root has no entry.
type aliasSets map[string]string

func (a aliasSets) join(id string, aliases []string) {
	root := a.root(id)
	for _, alias := range aliases {
		if other := a.root(alias); other != root {
			a[other] = root
		}
	}
}

func (a aliasSets) root(id string) string {
	for a[id] != "" {
		id = a[id]
	}
	return id
}

// Group gathers the items that share any name, in the order of each group's first.
// Aliases work in both directions, and chain.
func Group[T any](items []T, names func(T) (id string, aliases []string)) [][]T {
	same := aliasSets{}
	for _, item := range items {
		same.join(names(item))
	}
	var groups [][]T
	places := map[string]int{}
	for _, item := range items {
		id, _ := names(item)
		root := same.root(id)
		if _, seen := places[root]; !seen {
			places[root], groups = len(groups), append(groups, nil)
		}
		groups[places[root]] = append(groups[places[root]], item)
	}
	return groups
}
