package recognise

import (
	"cmp"
	"strings"
)

// psStatement is one command of a PowerShell script.
type psStatement struct {
	text  string
	words []string
	// piped says that another command's output is its input.
	piped bool
	// output is the file that ">" replaces; empty for none.
	output string
}

// psReader splits PowerShell into statements, and runs each as soon as it ends.
// What stands in brackets is run too, whatever condition guards it, and its value is unknown.
type psReader struct {
	source string
	at     int
	// lookup gives the value of a variable, named in lower case.
	lookup func(name string) string
	run    func(psStatement)
}

func (r *psReader) skip(prefix string) bool {
	found := strings.HasPrefix(r.source[r.at:], prefix)
	if found {
		r.at += len(prefix)
	}
	return found
}

// upTo reads past the next occurrence of a mark, or to the end.
func (r *psReader) upTo(mark string) string {
	before, _, _ := strings.Cut(r.source[r.at:], mark)
	r.at = min(r.at+len(before)+len(mark), len(r.source))
	return before
}

// block reads statements up to a closing bracket, or to the end.
func (r *psReader) block() {
	piped := false
	for r.at < len(r.source) {
		statement := r.statement()
		statement.piped = piped
		if len(statement.words) > 0 {
			r.run(statement)
			piped = false
		}
		switch {
		case r.skip(")"), r.skip("}"):
			return
		case r.skip("&&"), r.skip("||"), r.skip(";"), r.skip("\n"):
		case r.skip("|"):
			piped = true
		}
	}
}

func (r *psReader) statement() (s psStatement) {
	start := r.at
	for r.at < len(r.source) && !strings.ContainsAny(r.source[r.at:r.at+1], ";\n|)}") && !strings.HasPrefix(r.source[r.at:], "&&") {
		switch {
		case r.skip(" "), r.skip("\t"), r.skip("\r"), r.skip(","), r.skip("`\n"), r.skip("`\r\n"), r.skip("2>&1"), r.skip("*>&1"), r.skip("&"):
		case r.skip("<#"):
			r.upTo("#>")
		case r.skip("#"):
			r.at += strings.IndexByte(r.source[r.at:]+"\n", '\n')
		case r.skip(">>"), r.skip("2>>"), r.skip("*>>"):
			r.redirection()
		case r.skip(">"), r.skip("2>"), r.skip("*>"):
			s.output = cmp.Or(r.redirection(), s.output)
		case r.skip("="):
			s.words = append(s.words, "=")
		default:
			s.words = append(s.words, r.word())
		}
	}
	s.text, _, _ = strings.Cut(strings.TrimSpace(r.source[start:r.at]), "\n")
	return s
}

func (r *psReader) redirection() string {
	for r.skip(" ") {
	}
	return r.word()
}

func (r *psReader) word() string {
	var word strings.Builder
	isVariable := strings.HasPrefix(r.source[r.at:], "$")
	for r.at < len(r.source) && !strings.ContainsAny(r.source[r.at:r.at+1], " \t\r\n;|)},&>") {
		switch {
		case isVariable && r.source[r.at] == '=':
			return word.String()
		case r.skip("@'"):
			word.WriteString(r.upTo("\n'@"))
		case r.skip(`@"`):
			r.upTo("\n\"@")
			word.WriteString(unknown)
		case r.skip("'"):
			word.WriteString(r.upTo("'"))
		case r.skip(`"`):
			for r.at < len(r.source) && !r.skip(`"`) {
				word.WriteString(r.piece())
			}
		case r.skip("("), r.skip("{"), r.skip("@("), r.skip("@{"):
			r.block()
			word.WriteString(unknown)
		default:
			word.WriteString(r.piece())
		}
	}
	return word.String()
}

// piece reads one character, escape or substitution.
func (r *psReader) piece() string {
	switch {
	case r.skip("$("):
		r.block()
		return unknown
	case r.skip("${"):
		return r.lookup(strings.ToLower(r.upTo("}")))
	case r.skip("$"):
		start := r.at
		for r.at < len(r.source) && (isNameByte(r.source[r.at]) || r.source[r.at] == ':') {
			r.at++
		}
		name := strings.ToLower(r.source[start:r.at])
		if strings.HasPrefix(strings.TrimLeft(r.source[r.at:], " "), "=") {
			return "$" + name
		}
		return r.lookup(name)
	case r.skip("`") && r.at == len(r.source):
		return ""
	}
	r.at++
	return r.source[r.at-1 : r.at]
}
