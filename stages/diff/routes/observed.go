package routes

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// addObserved joins each page that a run opened to the files that answered its requests.
func (s *site) addObserved(observed journey.Observed) {
	known := slices.Sorted(maps.Keys(s.pages))
	for _, address := range slices.Sorted(maps.Keys(observed)) {
		routes := journey.Serving(known, address)
		if len(routes) == 0 {
			routes = []string{journey.PagePath(address)}
		}
		for _, request := range observed[address] {
			files := s.handlersOf(request)
			if len(files) == 0 && len(journey.Serving(known, request)) == 0 || path.Ext(request) != "" {
				files = append(files, s.servedAs(request)...)
			}
			if len(files) > 0 {
				s.visited = append(s.visited, routes...)
			}
			for _, route := range routes {
				s.linkFiles(node{pageNode, route}, "was seen to request "+request+", served by", files)
			}
		}
	}
}

// servedAs lists the files whose paths end as a request does, with or without an extension.
func (s *site) servedAs(request string) (files []string) {
	request = strings.TrimSuffix(request, "/")
	for _, file := range s.Paths {
		rooted, extension := "/"+file, path.Ext(file)
		bare := strings.TrimSuffix(rooted, extension)
		if request == "" && strings.HasSuffix(rooted, "/index.html") || request != "" && (strings.HasSuffix(rooted, request) ||
			extension != ".md" && (strings.HasSuffix(bare, request) || strings.HasSuffix(bare, request+"/index"))) {
			files = append(files, file)
		}
	}
	return files
}
