package journey

import "github.com/blastradius/blastradius/internal/tree"

// Auth is how a run signs in: by steps, by a storage-state file, or by headers and cookies.
type Auth struct {
	Steps        []Step
	StorageState string
	Headers      map[string]string
	Cookies      []Cookie
	// Verify is a sentence that must hold once signed in; empty for none.
	Verify string
	// Cache keeps the session that the steps made for later runs.
	Cache bool
}

// Session is a browser's signed-in state, in the form of Playwright's storage state.
type Session struct {
	Cookies []Cookie  `json:"cookies"`
	Origins []Storage `json:"origins"`
	// Headers go to the app's own origin alone, and are never saved.
	Headers map[string]string `json:"-"`
}

// Cookie has a URL or a Domain. Expires is in seconds since 1970, and not above 0 for a session cookie.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitempty"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// Storage is one origin's localStorage.
type Storage struct {
	Origin string `json:"origin"`
	Items  []Item `json:"localStorage"`
}

// Item is one entry of a Storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (d *document) auth(node *tree.Node) *Auth {
	if !given(node) {
		return nil
	}
	d.section(node, "auth", "steps", "storage_state", "headers", "cookies", "verify", "cache")
	auth := &Auth{
		Steps: d.steps(node, "steps"), StorageState: d.text(node, "storage_state"), Headers: map[string]string{},
		Verify: d.sentence(node.Get("verify")), Cache: d.boolean(node, "cache", false),
	}
	for _, field := range node.Get("headers").Entries() {
		auth.Headers[field.Key] = d.text(node.Get("headers"), field.Key)
	}
	for _, entry := range node.Get("cookies").OneOrMany() {
		auth.Cookies = append(auth.Cookies, d.cookie(entry))
	}
	ways := 0
	for _, used := range []bool{len(auth.Steps) > 0, auth.StorageState != "", len(auth.Headers)+len(auth.Cookies) > 0} {
		if used {
			ways++
		}
	}
	if ways != 1 {
		d.fail(node, "auth needs exactly one of: steps; storage_state; headers and cookies")
	}
	return auth
}

func (d *document) cookie(node *tree.Node) Cookie {
	d.section(node, "auth.cookies", "name", "value", "domain", "path", "url")
	cookie := Cookie{
		Name: d.text(node, "name"), Value: d.text(node, "value"),
		Domain: d.text(node, "domain"), Path: d.text(node, "path"), URL: d.text(node, "url"),
	}
	if cookie.Name == "" || !given(node.Get("value")) {
		d.fail(node, "a cookie needs a name and a value")
	}
	return cookie
}
