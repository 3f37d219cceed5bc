package formats

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// saving is one way in which an editor saves text.
type saving struct {
	name, mark string
	encode     func(string) string
}

func savings() []saving {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	inUTF16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	return []saving{
		{"clean", "", func(text string) string { return text }},
		{"CRLF and a byte order mark", "\ufeff", crlf},
		{"mixed line ends", "", func(text string) string { return strings.Replace(text, "\n", "\r\n", 3) }},
		{"UTF-16LE", "\xff\xfe", inUTF16(unicode.LittleEndian)},
		{"UTF-16BE", "\xfe\xff", inUTF16(unicode.BigEndian)},
	}
}

func (s saving) all(texts map[string]string) map[string]string {
	saved := map[string]string{}
	for name, text := range texts {
		saved[name] = s.mark + s.encode(text)
	}
	return saved
}

func (s saving) read(saved string, at dep.ByteRange) string {
	return text.Decode(s.mark + saved[at.Start:at.End]).Text
}

// underlined is the text between a span's columns.
func underlined(lines []string, span dep.Span) string {
	return string(utf16.Decode(utf16.Encode([]rune(lines[span.Line-1]))[span.Column-1 : span.EndColumn-1]))
}

// checkSpans holds every reference to its bytes. It returns the number of specs, and those that have no byte range.
func checkSpans(t *testing.T, label string, texts map[string]string, how saving) (specs int, unplaced []string) {
	t.Helper()
	saved := how.all(texts)
	for _, file := range loadTexts(saved) {
		lines := strings.Split(texts[file.Path], "\n")
		refs := slices.Clone(file.References)
		for _, override := range file.Overrides {
			refs = append(refs, override.With)
		}
		for _, ref := range refs {
			where := fmt.Sprintf("%s: %s:%d %s [%s]", label, file.Path, ref.Span.Line, ref.Name, ref.Spec)
			name, spec := how.read(saved[file.Path], ref.Span.Name), how.read(saved[file.Path], ref.Span.Spec)
			if !ref.Span.Name.IsZero() && !spellsName(name, ref) {
				t.Errorf("%s, %s: the name's bytes are %q", where, how.name, name)
			}
			if name != "" && !strings.Contains(underlined(lines, ref.Span), name) {
				t.Errorf("%s, %s: the columns cover %q", where, how.name, underlined(lines, ref.Span))
			}
			if !ref.Span.Spec.IsZero() && spec != ref.Spec {
				t.Errorf("%s, %s: the spec's bytes are %q", where, how.name, spec)
			}
			if ref.Spec != "" {
				specs++
				if spec == "" {
					unplaced = append(unplaced, where)
				}
			}
		}
	}
	return specs, unplaced
}

// spellsName accepts the name, its alias, and an address or short form that has the name's last part.
func spellsName(written string, ref dep.Reference) bool {
	last := ref.Name[strings.LastIndexAny(ref.Name, "/:")+1:]
	return written == ref.Alias || strings.Contains(strings.ToLower(written), strings.ToLower(last))
}

func TestBytesAtSpansAreTheNameAndSpec(t *testing.T) {
	for _, s := range formatSamples(t, "*") {
		_, want := checkSpans(t, s.path, s.files, savings()[0])
		for _, how := range savings()[1:] {
			if _, got := checkSpans(t, s.path, s.files, how); !slices.Equal(got, want) {
				t.Errorf("%s: the specs without bytes are %q, and in the clean files %q", how.name, got, want)
			}
		}
	}
}

func TestSharedFilesHaveExactSpans(t *testing.T) {
	dirs, _ := filepath.Glob("../../../../shared/data/*/*")
	if len(dirs) == 0 {
		t.Skip("the shared cases are missing")
	}
	loader := load.Loader{Formats: All()}
	specs, unplaced := 0, []string{}
	for _, dir := range dirs {
		if filepath.Base(filepath.Dir(dir)) == "osv" {
			continue
		}
		texts := map[string]string{}
		_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, _ error) error {
			if content, err := text.Read(os.DirFS(dir), path); err == nil && loader.Reads(path) {
				texts[path] = content
			}
			return nil
		})
		count, missing := checkSpans(t, dir, texts, savings()[1])
		// These keep their versions in other files, or in calls.
		if filepath.Base(filepath.Dir(dir)) != "ecosystems" {
			specs, unplaced = specs+count, append(unplaced, missing...)
		}
	}
	t.Logf("%d of %d specs have no bytes:\n%s", len(unplaced), specs, strings.Join(unplaced, "\n"))
	if len(unplaced) > specs/20 {
		t.Error("more than one spec in twenty is taken for computed")
	}
}

// Each «spec» is the one that must be found, although the same text stands before it. A file without one has a computed spec.
func TestSpecIsTheOneThatWasParsed(t *testing.T) {
	for _, c := range [][2]string{
		{"package.json", `{"description":"😀 uses minimist 1.2.5","dependencies":{"minimist":"«1.2.5»"}}`},
		{"package.json", `{"dependencies":{"old":"npm:minimist@«^1»"}}`},
		{"package.json", `{"dependencies":{"a":"\u003e=1"}}`},
		{"pnpm-workspace.yaml", "catalog: {é: 'link:1.0.0', a: !!str «1.0.0»  }"},
		{"Cargo.toml", "[dependencies.time] # 0.1\nfeatures = ['0.1']\nversion = '''«0.1»'''"},
		{"go.mod", "module m\ngo 1.22\nrequire a.io/v1.0.0/a «v1.0.0» // v1.0.0"},
		{"requirements.txt", "# é\n  Flask[async] («>=2, <3») ; python_version >= '2' \\\n --hash=sha256:00"},
		{"requirements.txt", "flask>=2,\\\n<3"},
		{"pyproject.toml", "[project]\ndependencies = ['a«==1»']"},
		{"pyproject.toml", "[tool.poetry.dependencies]\na = {extras = ['1'], version = '«1»'}"},
		{"setup.py", "import setuptools\nsetup(name='a==1', install_requires=['''\n  a«==1»\n'''])"},
		{"setup.cfg", "[options]\ninstall_requires = a«==1»"},
		{"environment.yml", "dependencies:\n- pip:\n  - a«==1»"},
		{"Dockerfile", "FROM --platform=node:18 \\\n\tnode:«18» AS a"},
		{"Dockerfile", "FROM scratch\nRUN --mount=type=bind,from=node:«18»,target=/a true"},
		{"Dockerfile", "ARG V2=2\nFROM node2:${V2}"},
		{"compose.yaml", "services:\n  a:\n    image: \"${R:-ghcr.io}/a:«1»\""},
		{"compose.yaml", "services:\n  a:\n    build:\n      dockerfile_inline: |\n\n        FROM node:«18»"},
		{".github/workflows/a.yml", "jobs:\n  a:\n    steps:\n    - run: |\n        a\n        b\n    - uses: a/v1@«v1»   # v1"},
		{".gitlab-ci.yml", "include:\n- project: a/v1\n  ref: «v1»\n  file: a.yml"},
		{"Chart.yaml", "version: 1.0.0\ndependencies:\n- {name: a, repository: 'https://a.io', version: «1.0.0»}"},
		{"values.yaml", "image:\n  repository: a/1\n  tag: \"«1»\""},
		{"kustomization.yaml", "images:\n- name: a1\n  newTag: '«1»'"},
		{"c/templates/a.yaml", "apiVersion: v1\n{{ if .Values.a }}\ncontainers:\n- image: 'a:«1»' # a:1\n{{ end }}"},
		{"main.tf", "# é\nmodule \"a\" {\n  a = 1\n  source = \"git::https://a.io/v1.git?ref=«v1»\"\n}"},
		{"main.tf", "terraform {\n required_providers {\n  é = { source = \"a/b\", version = \"«~> 1»\" }\n }\n}"},
		{"main.tf", "locals { v = \"1\" }\nmodule \"a\" {\n  source = \"a/b/c\"\n  version = local.v\n}"},
		{"main.tf.json", `{"module":{"é":{"source":"a/b/c","version":"«1»"}}}`},
		{"Dockerfile.j2", "{% if a %}\nFROM node:«18»\n{% endif %}"},
	} {
		before, rest, _ := strings.Cut(c[1], "«")
		spec, after, _ := strings.Cut(rest, "»")
		for _, how := range savings() {
			var want dep.ByteRange
			if spec != "" {
				want = dep.ByteRange{Start: int32(len(how.mark + how.encode(before))), End: int32(len(how.mark + how.encode(before+spec)))}
			}
			refs := loadTexts(how.all(map[string]string{c[0]: before + spec + after}))[0].References
			if len(refs) != 1 || refs[0].Span.Spec != want {
				t.Errorf("%s, %s: %q gives %+v, want the spec at %v", c[0], how.name, c[1], refs, want)
				break
			}
		}
	}
}

func TestLockedPackagesHaveExactColumns(t *testing.T) {
	for _, c := range [][3]string{
		{"package-lock.json", `{"name":"😀` + strings.Repeat("é ms 2.0.0", 3000) + `","packages":{"node_modules/ms":{"version":"2.0.0"}}}`, `ms":{"version":"2.0.0`},
		{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  '@a/b@1.0.0':\n    resolution: {}\n", "@a/b@1.0.0"},
		{"yarn.lock", "\"@a/b@^1\", \"@a/b@1\":\n  version \"1.0.0\"\n", "@a/b"},
		{"Cargo.lock", "[[package]]\nname = \"name\"\nversion = \"1.0.0\"\nsource = \"git+a\"\n", "name"},
	} {
		span := loadTexts(map[string]string{c[0]: c[1]})[0].Lock.Packages[0].Span
		if got := underlined(strings.Split(c[1], "\n"), span); got != c[2] || span.Column == 1 {
			t.Errorf("%s: the columns cover %q from column %d, want %q", c[0], got, span.Column, c[2])
		}
	}
}
