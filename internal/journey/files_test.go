package journey

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const (
	fullConfig = `base_url: http://localhost:3000
llm:
  provider: openai
  base_url: http://localhost:1
routes:
  "src/café/**": ["/cart"]
ignore: ["**/*.md"]
budget:
  max_llm_calls: "40"
  max_duration_s: 1.5
auth:
  steps:
    - navigate to /login
  verify: the text "Grüezi" is shown
`
	fullTest = `summary: Café
priority: P0
tags: [a]
routes: [/cart]
auth: false
setup:
  - navigate to /
steps:
  - 'verify order "#1" is listed' # fine in quotes
  - verify a step that goes on
    in the next line
`
)

// problems joins the error and the warnings of a file.
func problems(err error, warnings any) string { return fmt.Sprintf("%v %v", err, warnings) }

func TestConfigValuesAndDefaults(t *testing.T) {
	got, err := ParseConfig("c", fullConfig)
	if err != nil || got.Budget != (Budget{Calls: 40, Duration: 1500 * time.Millisecond}) || got.Retries != 3 || got.Concurrency != 1 ||
		got.Browser != (BrowserSettings{true, 30 * time.Second, 5 * time.Second, 200}) || !got.Routes[0].Files.Match("src/café/a") || len(got.Warnings) > 0 {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestConfigProblems(t *testing.T) {
	for content, want := range map[string]string{
		`routes: {"/cart": ["src/cart/**"]}`:        "line 1: routes is reversed",
		`routes: ["/cart"]`:                         "routes must map a file glob",
		`ignore: ["a{"]`:                            `"a{" is not a valid glob`,
		"browser:\n  timeout: 5":                    `unknown key "browser.timeout"`,
		"base_ulr: x":                               `did you mean "base_url"?`,
		"concurrency: 0":                            `concurrency: "0" is not a number above 0`,
		"budget: {max_tokens: 1.5}":                 "not a whole number",
		"auth: {steps: [a], storage_state: s.json}": "exactly one of",
		"auth: {cookies: [{name: a}]}":              "a cookie needs a name and a value",
		"auth:\n  headers:\n    X-Key: {{env.KEY}}": "in quotes",
		"routes:\n  'a/**': [/a]\n\n  'a/**': [/b]": "line 4: a/** is given twice",
		"llm:\n\tmodel: m":                          "not tabs",
		"- a":                                       "expected a map",
	} {
		if config, err := ParseConfig("c", content); !strings.Contains(problems(err, config.Warnings), want) {
			t.Errorf("%s: %s; want %s", content, problems(err, config.Warnings), want)
		}
	}
}

func TestTestValues(t *testing.T) {
	want := Test{
		File: "t", Summary: "Café", Priority: "P0", Tags: []string{"a"}, Routes: []string{"/cart"}, Setup: []Step{{"navigate to /", 7}},
		Steps: []Step{{`verify order "#1" is listed`, 9}, {"verify a step that goes on in the next line", 10}},
	}
	if got := ParseTest("t", fullTest); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
	if got := ParseTest("t", "summary: s\nsteps: [a]"); got.Priority != "P1" || !got.SignedIn {
		t.Errorf("defaults: %+v", got)
	}
}

func TestTestProblems(t *testing.T) {
	for content, want := range map[string]string{
		"steps: [a]":                                             "needs a summary",
		"summary: s\nsteps: []":                                  "at least one entry in steps",
		"summary: s\npriority: high\nsteps: [a]":                 "line 2: priority is \"HIGH\"",
		"summary: s\nrouts: [/]\nsteps: [a]":                     `did you mean "routes"?`,
		"summary: s\nsteps:\n  - verify order #BP-9 is listed":   `YAML reads " #" as a comment`,
		"summary: s\nsteps:\n  - verify \"a\" #2 is listed":      `YAML reads " #" as a comment`,
		"summary: s\nsteps:\n  - verify the\n    order #9 is in": `YAML reads " #" as a comment`,
		"summary: s\nsteps:\n  - verify Total: 9":                `put one that holds ": " in quotes`,
		"summary: s\nsteps:\n  -\n  - a":                         "a step is empty",
		"summary: s\nsteps: [a]\n---\nsummary: t":                "a second document",
		"summary: s\nsteps: [a]\nsteps: [b]":                     "steps is given twice",
	} {
		if test := ParseTest("t", content); !strings.Contains(problems(test.Err, test.Warnings), want) {
			t.Errorf("%s: %s; want %s", content, problems(test.Err, test.Warnings), want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	windows := strings.NewReplacer("\n", "\r\n").Replace
	wantConfig, _ := ParseConfig(".blastproof/config.yaml", fullConfig)
	for name, save := range map[string]func(string) string{
		"BOM and CRLF": func(text string) string { return "\ufeff" + windows(text) },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows(text))
			return encoded
		},
	} {
		folder := Folder{t.TempDir(), LegacyFolderName}
		for file, content := range map[string]string{ConfigFile: fullConfig, "tests/deep/A.YML": fullTest, "tests/._a.yaml": "\x00", "tests/notes.txt": ""} {
			if err := folder.Create(file, []byte(save(content))); err != nil {
				t.Fatal(err)
			}
		}
		config, _ := folder.Config()
		tests, _ := folder.Tests()
		if !reflect.DeepEqual(config, wantConfig) || !reflect.DeepEqual(tests, []Test{ParseTest(".blastproof/tests/deep/A.YML", fullTest)}) {
			t.Errorf("%s: %+v\n%+v", name, config, tests)
		}
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	folder, outside := Folder{t.TempDir(), FolderName}, t.TempDir()
	if err := os.Symlink(outside, folder.Path()); err != nil {
		t.Skip(err)
	}
	err := folder.WriteJSON(SessionFile, Session{}, 0o600)
	if written, _ := filepath.Glob(filepath.Join(outside, "*")); err == nil || len(written) > 0 {
		t.Errorf("wrote %q: %v", written, err)
	}
}

func TestLacksValue(t *testing.T) {
	for step, want := range map[string]bool{
		"fill the note field": true, "Fill in the email": true, "enter a password": true,
		"fill the note field with Hello": false, `type "Hello"`: false, "enter 5 into Quantity": false, "click Fill": false, "set Size to Large": false,
	} {
		if LacksValue(step) != want {
			t.Errorf("%s: want %t", step, want)
		}
	}
}

func FuzzFiles(f *testing.F) {
	f.Add(fullConfig)
	f.Add(fullTest)
	f.Fuzz(func(t *testing.T, content string) {
		_, _ = ParseConfig("c", content)
		if test := ParseTest("t", content); test.Err == nil && len(test.Steps) == 0 {
			t.Error("a test with no steps would pass")
		}
	})
}
