package journey

import (
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tree"
)

// Config is a project's config.yaml, over the defaults.
type Config struct {
	BaseURL string
	LLM     LLM
	Browser BrowserSettings
	Routes  []Mapping
	// Ignore wins over Routes.
	Ignore []glob.Picomatch
	// AllowedOrigins are where the browser may go besides BaseURL.
	AllowedOrigins       []string
	Retries, Concurrency int
	Budget               Budget
	// Auth is nil when no login is configured.
	Auth     *Auth
	Warnings []report.Gap
}

// LLM chooses a model. An empty field has the provider's default.
type LLM struct {
	Provider  string `json:"provider"`
	Model     string `json:"model"`
	APIKeyEnv string `json:"api_key_env"`
	BaseURL   string `json:"base_url"`
}

// BrowserSettings apply to tests, login and planning alike.
type BrowserSettings struct {
	Headless bool
	// Timeout bounds each wait. Patience is how long a page that does not change is watched for what a step needs.
	Timeout, Patience time.Duration
	SnapshotLines     int
}

// Budget limits a whole run. Zero is no limit.
type Budget struct {
	Calls, Tokens int
	Duration      time.Duration
}

// Mapping says that the files which match a glob reach these routes.
type Mapping struct {
	Files  glob.Picomatch
	Routes []string
}

// Config reads the folder's settings.
func (f Folder) Config() (Config, error) {
	content, err := f.read(ConfigFile)
	if err != nil {
		return Config{}, err
	}
	return ParseConfig(f.File(ConfigFile), content)
}

// ParseConfig names every fault of the file in one error. A missing base_url is none, as a flag may give it.
func ParseConfig(file, content string) (Config, error) {
	d := &document{file: file}
	root := d.section(d.open(content), "",
		"base_url", "llm", "browser", "routes", "ignore", "allowed_origins", "max_retries_per_step", "concurrency", "budget", "auth")
	llm := d.section(root.Get("llm"), "llm", "provider", "model", "api_key_env", "base_url")
	browser := d.section(root.Get("browser"), "browser", "headless", "timeout_ms", "patience_ms", "max_snapshot_lines")
	budget := d.section(root.Get("budget"), "budget", "max_llm_calls", "max_tokens", "max_duration_s")
	config := Config{
		BaseURL: d.text(root, "base_url"),
		LLM:     LLM{d.text(llm, "provider"), d.text(llm, "model"), d.text(llm, "api_key_env"), d.text(llm, "base_url")},
		Browser: BrowserSettings{
			Headless:      d.boolean(browser, "headless", true),
			Timeout:       time.Duration(d.count(browser, "timeout_ms", 30000)) * time.Millisecond,
			Patience:      time.Duration(d.count(browser, "patience_ms", 5000)) * time.Millisecond,
			SnapshotLines: d.count(browser, "max_snapshot_lines", 200),
		},
		Routes: d.mappings(root.Get("routes")), AllowedOrigins: d.texts(root, "allowed_origins"),
		Retries: d.count(root, "max_retries_per_step", 3), Concurrency: d.count(root, "concurrency", 1),
		Budget: Budget{d.count(budget, "max_llm_calls", 0), d.count(budget, "max_tokens", 0), Seconds(d.number(budget, "max_duration_s", 0, false))},
		Auth:   d.auth(root.Get("auth")),
	}
	for _, pattern := range d.texts(root, "ignore") {
		config.Ignore = append(config.Ignore, d.glob(root.Get("ignore"), pattern))
	}
	config.Warnings = d.warnings
	return config, d.err()
}

func (d *document) mappings(node *tree.Node) (mappings []Mapping) {
	if given(node) && !node.Is(tree.Map) {
		d.fail(node, `routes must map a file glob to its routes, as in "src/cart/**": ["/cart"]`)
	}
	for _, field := range d.entries(node) {
		routes := d.texts(node, field.Key)
		if len(routes) > 0 && strings.HasPrefix(field.Key, "/") && looksLikeFile(routes[0]) {
			d.fail(field.Value, "routes is reversed: the file glob is the key, as in %q: [%q]", routes[0], field.Key)
		}
		mappings = append(mappings, Mapping{d.glob(field.Value, field.Key), routes})
	}
	return mappings
}

func looksLikeFile(text string) bool {
	return !strings.HasPrefix(text, "/") || strings.Contains(text, "**")
}

func (d *document) glob(at *tree.Node, pattern string) glob.Picomatch {
	if !glob.Picomatch(pattern).Valid() {
		d.fail(at, "%q is not a valid glob", pattern)
	}
	return glob.Picomatch(pattern)
}
