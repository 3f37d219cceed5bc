package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// svelteKit follows https://svelte.dev/docs/kit/routing.
func svelteKit() framework {
	return framework{
		name: "SvelteKit", markers: []string{"@sveltejs/kit"}, configs: []string{"svelte.config"},
		runtime:   []string{"svelte", "@sveltejs/", "vite"},
		shared:    []string{"src/{app,error}.html", "src/{hooks,service-worker,instrumentation}{.*,/**}", "src/params/*"},
		endpoints: svelteKitEndpoints,
		builtins: func(a app) []source.Alias {
			return source.FolderAliases("$lib", a.join(setting(a.config("svelte.config"), "lib", "src/lib")))
		},
	}
}

func svelteKitEndpoints(a app) (endpoints []endpoint) {
	root := a.join(setting(a.config("svelte.config"), "routes", "src/routes"))
	for _, file := range a.Under(root) {
		dir, name := path.Dir(file), path.Base(file)
		e := endpoint{route: routeOf(relative(root, dir)), file: file, handler: strings.HasPrefix(name, "+server.")}
		if !source.IsModule(file) || !e.handler && !strings.HasPrefix(name, "+page") {
			continue
		}
		for _, folder := range source.Upward(dir, root) {
			if !e.handler {
				e.wrappers = slices.Concat(e.wrappers, a.WithPrefix(folder+"/+layout"), a.WithPrefix(folder+"/+error"))
			}
		}
		endpoints = append(endpoints, e)
	}
	return endpoints
}
