package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// next follows https://nextjs.org/docs/app/getting-started/project-structure.
func next() framework {
	return framework{
		name: "Next.js", markers: []string{"next"}, configs: []string{"next.config"},
		runtime: []string{"next", "react", "react-dom"},
		shared:  []string{"{,src/}{middleware,proxy,instrumentation,instrumentation-client,mdx-components}.*", "{,src/}i18n/request.*"},
		endpoints: func(a app) []endpoint {
			return slices.Concat(nextApp(a, a.join("app")), nextApp(a, a.join("src/app")), nextPages(a, a.join("pages")), nextPages(a, a.join("src/pages")))
		},
		builtins: func(app) []source.Alias { return nil },
	}
}

func nextApp(a app, root string) (endpoints []endpoint) {
	for _, file := range a.Under(root) {
		dir := path.Dir(file)
		name, _, _ := strings.Cut(path.Base(file), ".")
		if !source.IsModule(file) || name != "page" && name != "route" || strings.Contains("/"+relative(root, dir), "/_") {
			continue
		}
		e := endpoint{route: nextRoute(relative(root, dir)), file: file, handler: name == "route"}
		if !e.handler {
			e.wrappers = nextWrappers(a, root, dir)
		}
		endpoints = append(endpoints, e)
	}
	return endpoints
}

// nextRoute leaves out @slots, and sends an intercepting folder such as (..)photo to the route that it stands in for.
func nextRoute(dir string) string {
	route := "/"
	for part := range strings.SplitSeq(dir, "/") {
		if strings.HasPrefix(part, "(...)") {
			route = "/"
		}
		part = strings.NewReplacer("(...)", "", "(..)", "../", "(.)", "", "%5F", "_").Replace(part)
		if !strings.HasPrefix(part, "@") {
			route = routeOf(route, part)
		}
	}
	return route
}

// nextWrappers includes the slots beside each layout, which it renders whatever page is below it.
func nextWrappers(a app, root, dir string) (files []string) {
	for _, folder := range source.Upward(dir, root) {
		files = append(files, a.named(folder, "layout", "template", "loading", "error", "global-error", "not-found", "forbidden", "unauthorized", "default")...)
		for _, file := range a.WithPrefix(folder + "/@") {
			if source.IsModule(file) && slices.Contains([]string{"page", "default", "layout", "loading", "error"}, source.Stem(file)) {
				files = append(files, file)
			}
		}
		for _, image := range []string{"favicon.", "icon.", "apple-icon.", "opengraph-image.", "twitter-image."} {
			files = append(files, a.WithPrefix(path.Join(folder, image))...)
		}
	}
	return files
}

func nextPages(a app, root string) (endpoints []endpoint) {
	wrappers := a.named(root, "_app", "_document", "_error")
	for _, file := range a.Under(root) {
		if !source.IsModule(file) || slices.Contains(wrappers, file) {
			continue
		}
		e := endpoint{route: fileRoute(root, file), file: file, handler: within(root+"/api", file)}
		if !e.handler {
			e.wrappers = wrappers
		}
		endpoints = append(endpoints, e)
	}
	return endpoints
}
