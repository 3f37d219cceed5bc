package routes

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/source/syntax"
)

// routeTable is a script that declares routes, as objects or as <Route> elements.
type routeTable struct {
	file    string
	entries []*routeEntry
	// imports maps each imported name to its specifier, and locals each top-level name to what its declaration uses.
	imports map[string]string
	locals  map[string]*references
	// constants maps each top-level name to the expression that it is set to.
	constants map[string][]syntax.Token
	// roots is what the exports and the other statements use outside any route.
	roots references
}

// references are the names, and the specifiers of import(), in a piece of code.
type references struct{ names, specifiers []string }

// routeEntry is one route. Its references leave out those of the routes nested in it.
type routeEntry struct {
	references
	table *routeTable
	// parent is the entry that it is written in, if any. Holder is the top-level name that it is declared under.
	parent *routeEntry
	holder string
	// path is the expression that gives its path; nil for none.
	path []syntax.Token
	// isPage is false for an entry that only groups others, wraps them or redirects.
	isPage bool
}

// readRouteTable is false for a script that does not parse.
func readRouteTable(file, script string) (*routeTable, bool) {
	statements, ok := syntax.Statements(file, script)
	t := &routeTable{file: file, imports: map[string]string{}, locals: map[string]*references{}, constants: map[string][]syntax.Token{}}
	for _, statement := range statements {
		if len(statement) < 2 {
			continue
		}
		if statement[0].Text == "import" && statement[1].Text != "(" {
			t.addImport(statement)
			continue
		}
		name := declaredName(statement)
		uses := &references{}
		t.walk(statement, nil, name, uses)
		if name != "" {
			t.locals[name] = uses
			t.constants[name] = assignedValue(statement)
		}
		if name == "" || statement[0].Text == "export" {
			t.roots.names = append(t.roots.names, uses.names...)
			t.roots.specifiers = append(t.roots.specifiers, uses.specifiers...)
		}
	}
	return t, ok
}

func (t *routeTable) addImport(statement []syntax.Token) {
	from := slices.IndexFunc(statement, func(token syntax.Token) bool { return token.Text == "from" })
	if from < 0 || from+1 == len(statement) {
		return
	}
	specifier, _ := statement[from+1].Literal()
	for _, token := range statement[1:from] {
		if isName(token) {
			t.imports[token.Text] = specifier
		}
		for _, item := range token.Items {
			if len(item) > 0 {
				t.imports[item[len(item)-1].Text] = specifier
			}
		}
	}
}

func isName(token syntax.Token) bool {
	return unicode.IsLetter(rune(token.Text[0])) || token.Text[0] == '_' || token.Text[0] == '$'
}

// declaredName is empty for a statement that declares no single name.
func declaredName(statement []syntax.Token) string {
	for i, token := range statement[:len(statement)-1] {
		switch token.Text {
		case "export", "default", "async":
		case "const", "let", "var", "function", "class":
			if isName(statement[i+1]) {
				return statement[i+1].Text
			}
			return ""
		default:
			return ""
		}
	}
	return ""
}

// walk adds what the tokens use to uses, and makes an entry of each route among them.
func (t *routeTable) walk(tokens []syntax.Token, parent *routeEntry, holder string, uses *references) {
	for i, token := range tokens {
		isKey := i == 0 && len(tokens) > 1 && tokens[1].Text == ":"
		if isName(token) && !isKey {
			uses.names = append(uses.names, token.Text)
		}
		if i > 0 && tokens[i-1].Text == "import" && len(token.Items) > 0 && len(token.Items[0]) == 1 {
			if specifier, ok := token.Items[0][0].Literal(); ok {
				uses.specifiers = append(uses.specifiers, specifier)
			}
		}
		inner, innerUses := parent, uses
		if entry := routeEntryOf(token); entry != nil {
			entry.table, entry.parent, entry.holder = t, parent, holder
			t.entries = append(t.entries, entry)
			inner, innerUses = entry, &entry.references
		}
		items := token.Items
		if isRouteElement(token) {
			// The element's attributes are this route's own, and not a second route.
			items = slices.Concat(items[1][0].Items, items[2:])
		}
		for _, item := range items {
			t.walk(item, inner, holder, innerUses)
		}
	}
}

// isRouteElement recognises the arguments of <Route ...>, and of wrappers such as <PrivateRoute ...>.
func isRouteElement(token syntax.Token) bool {
	if token.Text != "(" || len(token.Items) < 2 || len(token.Items[0]) != 1 || len(token.Items[1]) != 1 {
		return false
	}
	name, attributes := token.Items[0][0].Text, token.Items[1][0]
	return name == "Route" && attributes.Text == "{" || strings.HasSuffix(name, "Route") && hasProperty(attributes, "path", "index")
}

func hasProperty(object syntax.Token, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, ok := object.Property(key)
		return ok
	})
}

// routeEntryOf is nil for a token that declares no route.
func routeEntryOf(token syntax.Token) *routeEntry {
	object, isElement := token, isRouteElement(token)
	if isElement {
		object = token.Items[1][0]
	}
	renders := hasProperty(object, "component", "components", "Component", "element", "lazy", "render") || isElement && len(token.Items) > 2
	addressed := hasProperty(object, "path", "index")
	groups := hasProperty(object, "children")
	if !isElement && (!addressed || !renders && !groups) && (!renders || !groups) {
		return nil
	}
	value, _ := object.Property("path")
	return &routeEntry{path: value, isPage: addressed && renders}
}

// reach follows references through the table's own declarations. It gives the names met, and the specifiers behind them.
func (t *routeTable) reach(start references) references {
	found := references{slices.Clone(start.names), slices.Clone(start.specifiers)}
	seen := map[string]bool{}
	for i := 0; i < len(found.names); i++ {
		name := found.names[i]
		if seen[name] {
			continue
		}
		seen[name] = true
		if specifier, ok := t.imports[name]; ok {
			found.specifiers = append(found.specifiers, specifier)
		}
		if local := t.locals[name]; local != nil {
			found.names = append(found.names, local.names...)
			found.specifiers = append(found.specifiers, local.specifiers...)
		}
	}
	return found
}
