package setup

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tomldoc"
)

var errInlineServers = errors.New("it lists its MCP servers inline: give each a [mcp_servers.NAME] table")

// withTOML adds a table at the end, which ends with a line break only if the file did.
func withTOML(content string, w wiring) (string, error) {
	var entry struct {
		Command string            `toml:"command"`
		Args    []string          `toml:"args"`
		Env     map[string]string `toml:"env,inline,omitempty"`
	}
	entry.Command, entry.Args = w.server.program, []string{"mcp"}
	if w.server.home != "" {
		entry.Env = map[string]string{"BLASTRADIUS_HOME": w.server.home}
	}
	body, err := toml.Marshal(entry)
	if err != nil {
		return "", err
	}
	table := fmt.Sprintf("[mcp_servers.%s]\n%s", name, body)
	if content != "" {
		table = "\n" + table
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		table = strings.TrimSuffix(table, "\n")
	}
	if strings.Contains(content, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	if !differByOurServer(content, content+table) {
		return "", errInlineServers
	}
	return content + table, nil
}

// withoutTOML takes out our table and those under it, each with the blank line before it. Comments stay.
func (s settings) withoutTOML(string) (content string, blank bool, err error) {
	var kept []string
	inOurs := false
	for line := range strings.Lines(s.content) {
		words := strings.TrimSpace(text.Normal(line))
		if header, err := tomldoc.Parse(words); err == nil && strings.HasPrefix(words, "[") {
			inOurs = header.Get(serverPath(s.path)...) != nil
			if last := len(kept) - 1; inOurs && last >= 0 && strings.TrimSpace(kept[last]) == "" && strings.HasSuffix(s.content, "\n") {
				kept = slices.Delete(kept, last, last+1)
			}
		}
		if !inOurs || words == "" || strings.HasPrefix(words, "#") {
			kept = append(kept, line)
		}
	}
	content = strings.Join(kept, "")
	if inOurs && !strings.HasSuffix(s.content, "\n") {
		content = strings.TrimSuffix(strings.TrimSuffix(content, "\n"), "\r")
	}
	if !differByOurServer(content, s.content) {
		return "", false, errInlineServers
	}
	return content, strings.TrimSpace(content) == "", nil
}

// differByOurServer checks an edit of lines against what the two files mean.
func differByOurServer(without, with string) bool {
	bare, hadOurs, bareErr := othersIn(without)
	rest, hasOurs, err := othersIn(with)
	return bareErr == nil && err == nil && !hadOurs && hasOurs && reflect.DeepEqual(bare, rest)
}

func othersIn(content string) (others map[string]any, hasOurs bool, err error) {
	others = map[string]any{}
	err = toml.Unmarshal([]byte(text.Normal(content)), &others)
	servers, _ := others["mcp_servers"].(map[string]any)
	_, hasOurs = servers[name]
	delete(servers, name)
	if len(servers) == 0 {
		delete(others, "mcp_servers")
	}
	return others, hasOurs, err
}
