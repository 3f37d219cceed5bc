package routes

import "strings"

// astro follows https://docs.astro.build/en/guides/routing/.
func astro() framework {
	return framework{
		name: "Astro", markers: []string{"astro"}, configs: []string{"astro.config"},
		runtime:   []string{"astro", "@astrojs/", "vite"},
		shared:    []string{"src/middleware{.*,/**}"},
		endpoints: astroEndpoints,
		builtins: func(a app) []alias {
			source := astroSource(a)
			return []alias{
				{"astro:content", []string{source + "/content/**", source + "/content.config", source + "/data/**/*.{md,mdx,json,yaml,yml}"}},
				{"astro:actions", []string{source + "/actions"}},
			}
		},
	}
}

func astroSource(a app) string { return a.join(setting(a.config("astro.config"), "srcDir", "src")) }

func astroEndpoints(a app) (endpoints []endpoint) {
	root := astroSource(a) + "/pages"
	for _, file := range a.under(root) {
		if isModule(file) && !strings.Contains("/"+relative(root, file), "/_") {
			endpoints = append(endpoints, endpoint{route: fileRoute(root, file), file: file, handler: isScript(file)})
		}
	}
	return endpoints
}
