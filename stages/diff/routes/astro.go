package routes

import (
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// astro follows https://docs.astro.build/en/guides/routing/.
func astro() framework {
	return framework{
		name: "Astro", markers: []string{"astro"}, configs: []string{"astro.config"},
		runtime:   []string{"astro", "@astrojs/", "vite"},
		shared:    []string{"src/middleware{.*,/**}"},
		endpoints: astroEndpoints,
		builtins: func(a app) []source.Alias {
			src := astroSource(a)
			return []source.Alias{
				{Pattern: "astro:content", Targets: []string{src + "/content/**", src + "/content.config", src + "/data/**/*.{md,mdx,json,yaml,yml}"}},
				{Pattern: "astro:actions", Targets: []string{src + "/actions"}},
			}
		},
	}
}

func astroSource(a app) string { return a.join(setting(a.config("astro.config"), "srcDir", "src")) }

func astroEndpoints(a app) (endpoints []endpoint) {
	root := astroSource(a) + "/pages"
	for _, file := range a.Under(root) {
		if source.IsModule(file) && !strings.Contains("/"+relative(root, file), "/_") {
			endpoints = append(endpoints, endpoint{route: fileRoute(root, file), file: file, handler: source.IsScript(file)})
		}
	}
	return endpoints
}
