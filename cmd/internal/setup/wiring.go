package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/cmd/internal/setup/jsonedit"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
)

// wiring is our part of a host's files. The zero value is none.
type wiring struct {
	hooks  []hook
	server server
}

// hook is one registration.
type hook struct {
	event
	// command is a shell line, and program its first word.
	command, program string
}

// server is the entry of our MCP server.
type server struct {
	program string
	// home is its BLASTRADIUS_HOME, which some hosts do not hand on; empty for the default.
	home string
}

func (m Machine) wanted(h host, binary string) wiring {
	w := wiring{server: server{program: binary}}
	if m.Getenv("BLASTRADIUS_HOME") != "" {
		w.server.home = string(m.Home)
	}
	for _, e := range h.events {
		w.hooks = append(w.hooks, hook{e, h.hookCommand(binary), binary})
	}
	return w
}

// in is the part of the wiring that belongs in one file.
func (w wiring) in(h host, path string) wiring {
	if path != h.hookFile {
		w.hooks = nil
	}
	if path != h.serverFile {
		w.server = server{}
	}
	return w
}

func (w wiring) equals(other wiring) bool {
	lacks := func(h hook) bool { return !slices.Contains(other.hooks, h) }
	return w.server == other.server && len(w.hooks) == len(other.hooks) && !slices.ContainsFunc(w.hooks, lacks)
}

func (h host) files() []string { return slices.Compact([]string{h.hookFile, h.serverFile}) }

func isTOML(path string) bool { return filepath.Ext(path) == ".toml" }

// parse refuses what the host itself could not read.
func (h host) parse(path, content string) (*tree.Node, error) {
	switch content = text.Normal(content); {
	case isTOML(path):
		return tomldoc.Parse(content)
	case strings.TrimSpace(content) == "":
		return nil, nil
	}
	root, err := jsondoc.Parse(content)
	if err == nil && !h.comments && !json.Valid([]byte(content)) {
		return nil, fmt.Errorf("it has a comment or a trailing comma, which %s does not accept", h.title)
	}
	if err == nil && !root.Is(tree.Map) {
		return nil, errors.New("it is not a JSON object")
	}
	return root, err
}

// found reads our part of a file. It also says where each hook stands.
func (m Machine) found(h host, path string, root *tree.Node) (w wiring, places []jsonedit.Path) {
	note := func(handler *tree.Node, e event, place ...string) {
		command := cmp.Or(handler.Get("command").Text(), handler.Get("bash").Text())
		if args := handler.Get("args").Texts(); len(args) > 0 {
			command = quoted(command) + " " + strings.Join(args, " ")
		}
		if words := m.words(command); path == h.hookFile && len(words) > 1 && isOurProgram(words[0]) && words[1] == "hook" {
			w.hooks, places = append(w.hooks, hook{e, command, words[0]}), append(places, place)
		}
	}
	for _, list := range root.Get("hooks").Entries() {
		for i, group := range list.Value.Elements() {
			e := event{list.Key, group.Get("matcher").Text()}
			note(group, e, "hooks", list.Key, strconv.Itoa(i))
			for j, handler := range group.Get("hooks").Elements() {
				note(handler, e, "hooks", list.Key, strconv.Itoa(i), "hooks", strconv.Itoa(j))
			}
		}
	}
	if entry := root.Get(serverPath(path)...); path == h.serverFile && isOurProgram(entry.Get("command").Text()) {
		w.server = server{entry.Get("command").Text(), entry.Get("env", "BLASTRADIUS_HOME").Text()}
	}
	return w, places
}

func serverPath(file string) jsonedit.Path {
	if isTOML(file) {
		return jsonedit.Path{"mcp_servers", name}
	}
	return jsonedit.Path{"mcpServers", name}
}

// words are those of a line's first command; none if it cannot be read.
func (m Machine) words(line string) (words []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	config := &expand.Config{Env: expand.FuncEnviron(m.Getenv), ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil }}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			words, _ = expand.Fields(config, call.Args...) // What does not expand is none of ours.
			break
		}
	}
	return words
}

// quoted is one word to a POSIX shell.
func quoted(word string) string {
	if plain, err := syntax.Quote(word, syntax.LangPOSIX); err == nil && plain == word {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// entry is a hook as the host's file spells it.
func (h host) entry(registered hook) map[string]any {
	entry := map[string]any{"type": "command", "command": registered.command, h.timeoutKey: h.timeout}
	if !h.flat {
		entry = map[string]any{"hooks": []any{entry}}
	}
	if registered.matcher != "" {
		entry["matcher"] = registered.matcher
	}
	return entry
}

func (h host) serverEntry(s server) map[string]any {
	entry := map[string]any{"command": s.program, "args": []string{"mcp"}}
	maps.Copy(entry, h.serverFields)
	if s.home != "" {
		entry["env"] = map[string]string{"BLASTRADIUS_HOME": s.home}
	}
	return entry
}
