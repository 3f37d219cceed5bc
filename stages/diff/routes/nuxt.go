package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
)

// nuxt follows https://nuxt.com/docs/guide/directory-structure.
func nuxt() framework {
	return framework{
		name: "Nuxt", markers: []string{"nuxt", "nuxt3"}, configs: []string{"nuxt.config"},
		runtime: []string{"nuxt", "vue", "vue-router", "@nuxt/", "@nuxtjs/", "vite"},
		shared: []string{
			"{,app/,src/}{app,error,app.config,router.options}.*", "{,app/,src/}{plugins,store}/**", "{,app/,src/}middleware/*.global.*",
			"server/{middleware,plugins}/**", "modules/**", "{,i18n/}locales/**", "{,i18n/}i18n.config.*",
		},
		endpoints: func(a app) []endpoint { return slices.Concat(nuxtPages(a), nuxtHandlers(a)) },
		builtins: func(a app) []source.Alias {
			src := nuxtSource(a)
			return slices.Concat(source.FolderAliases("~", src), source.FolderAliases("@", src),
				source.FolderAliases("~~", a.dir), source.FolderAliases("@@", a.dir), source.FolderAliases("#shared", a.join("shared")))
		},
	}
}

func nuxtSource(a app) string {
	if len(a.Under(a.join("app/pages"))) > 0 || a.Has(a.join("app/app.vue")) {
		return a.join("app")
	}
	// Modules have a srcDir of their own.
	if src := a.join(setting(a.config("nuxt.config"), "srcDir", ".")); len(a.Under(src+"/pages")) > 0 || a.Has(src+"/app.vue") {
		return src
	}
	return a.dir
}

func nuxtPages(a app) (endpoints []endpoint) {
	src := nuxtSource(a)
	root := path.Join(src, "pages")
	for _, file := range a.Under(root) {
		if !source.IsModule(file) {
			continue
		}
		e := endpoint{route: strings.ReplaceAll(fileRoute(root, withoutModes(file))+"/", "/index/", "/"), file: file}
		e.route = path.Clean(e.route)
		for _, folder := range source.Upward(path.Dir(file), root) {
			if folder != root {
				e.wrappers = append(e.wrappers, a.named(path.Dir(folder), path.Base(folder))...)
			}
		}
		e.wrappers = append(e.wrappers, a.named(path.Join(src, "layouts"), "default")...)
		endpoints = append(endpoints, e)
	}
	if file := path.Join(src, "app.vue"); len(endpoints) == 0 && a.Has(file) {
		return []endpoint{{route: "/", file: file}}
	}
	return endpoints
}

func nuxtHandlers(a app) (endpoints []endpoint) {
	for _, folder := range [][2]string{{"server/api", "server"}, {"server/routes", "server/routes"}} {
		for _, file := range a.Under(a.join(folder[0])) {
			if source.IsModule(file) {
				endpoints = append(endpoints, endpoint{route: fileRoute(a.join(folder[1]), withoutModes(file)), file: file, handler: true})
			}
		}
	}
	return endpoints
}

// withoutModes takes the method or the side from a name such as cart.post.ts or Map.client.vue.
func withoutModes(file string) string {
	extension := path.Ext(file)
	file = strings.TrimSuffix(file, extension)
	for _, mode := range []string{".get", ".post", ".put", ".patch", ".delete", ".head", ".options", ".client", ".server", ".global"} {
		file = strings.TrimSuffix(file, mode)
	}
	return file + extension
}
