package journey

import (
	"fmt"
	"slices"
	"strings"
)

// Observed maps the path of each page that a run opened to the paths that it asked its own origin for.
// It holds no host and no query.
type Observed map[string][]string

// Generalise replaces the numbers and tokens in a path, which differ from run to run and may be private.
func Generalise(path string) string {
	const tokenLength = 16
	parts := strings.Split(path, "/")
	for i, part := range parts {
		number := part != "" && strings.Trim(part, "0123456789") == ""
		if number || len(part) >= tokenLength && strings.ContainsAny(part, "0123456789") && strings.LastIndex(part, ".") < len(part)-len(".woff2") {
			parts[i] = "[id]"
		}
	}
	return strings.Join(parts, "/")
}

// Add notes one request.
func (o Observed) Add(page, request string) {
	if at, found := slices.BinarySearch(o[page], request); !found {
		o[page] = slices.Insert(o[page], at, request)
	}
}

// Merge adds all that another run saw.
func (o Observed) Merge(other Observed) {
	for page, requests := range other {
		for _, request := range requests {
			o.Add(page, request)
		}
	}
}

// Observed reads what earlier runs saw. With an error it is empty.
func (f Folder) Observed() (Observed, error) {
	var stored Observed
	observed := Observed{}
	if err := f.ReadJSON(ObservedFile, &stored); err != nil {
		return observed, fmt.Errorf("the requests of earlier runs cannot be read, and the next run rewrites them: %w", err)
	}
	observed.Merge(stored)
	return observed, nil
}
