package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

func moduleCall(module *hcl.Block) dep.Call {
	call := dep.Call{Label: module.Labels[0]}
	arguments, _ := module.Body.JustAttributes() // It gives the attributes even beside a block.
	for name, argument := range arguments {
		if !slices.Contains([]string{"source", "version", "count", "for_each", "providers", "depends_on"}, name) {
			call.Names = append(call.Names, dep.Mention{Kind: dep.Input, Name: name, Line: argument.NameRange.Start.Line})
		}
	}
	slices.SortFunc(call.Names, func(a, b dep.Mention) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Name, b.Name)) })
	return call
}

// moduleReads finds module.LABEL.NAME and module.LABEL[KEY].NAME. It looks at the text, because parsing every
// expression would cost many times more. What a comment or the address of a moved resource says is left out.
func moduleReads(text string) (reads []dep.Mention) {
	lines := tree.Lines{Text: text}
	for from := 0; ; {
		at := strings.Index(text[from:], "module.")
		if at < 0 {
			return reads
		}
		at += from
		from = at + len("module.")
		before := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
		if read, ok := moduleRead(text[from:]); ok && isExpression(before) && !inBlockComment(text[:at]) {
			reads = append(reads, dep.Mention{Kind: dep.Output, Name: read, Line: lines.At(at)})
		}
	}
}

func moduleRead(text string) (read string, ok bool) {
	label := leadingName(text)
	rest := text[len(label):]
	if strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
	}
	rest, ok = strings.CutPrefix(strings.TrimPrefix(rest, ".*"), ".")
	return label + "." + leadingName(rest), ok && label != "" && leadingName(rest) != ""
}

// isExpression tells from the start of its line whether what follows is evaluated.
func isExpression(before string) bool {
	key, _, _ := strings.Cut(before, "=")
	key = strings.TrimSpace(key)
	if key == "from" || key == "to" || key == "depends_on" || strings.HasSuffix(before, ".") || leadingName(before[max(len(before)-1, 0):]) != "" {
		return false
	}
	outside := strings.Split(before, `"`)
	for i := 0; i < len(outside); i += 2 {
		if mentions(outside[i], "#", "//") {
			return false
		}
	}
	return true
}

// inBlockComment counts only a "/*" that starts a line, since one inside a line is mostly part of an ARN or a glob.
func inBlockComment(before string) bool {
	const farthest = 8 << 10
	before = before[max(len(before)-farthest, 0):]
	open := strings.LastIndex(before, "/*")
	return open > strings.LastIndex(before, "*/") && strings.TrimSpace(before[strings.LastIndexByte(before[:open], '\n')+1:open]) == ""
}

// terragruntCall reads the keys of `inputs`. Hidden says that other files may add to them.
func terragruntCall(source dep.Source, hidden bool) dep.Call {
	body, _ := parseHCL(source.Path, source.Text, func(name, _ string) bool { return name == "inputs" })
	call := dep.Call{Hidden: hidden}
	if inputs := hclAttribute(body, "inputs"); inputs != nil {
		var whole bool
		call.Names, whole = hclKeys(inputs, "", 1)
		call.Hidden = hidden || !whole
	}
	return call
}

// hclKeys lists the keys of an object as dotted paths, down to a depth. It is not whole for any other expression.
func hclKeys(expr hcl.Expression, prefix string, depth int) (keys []dep.Mention, whole bool) {
	pairs, notObject := hcl.ExprMap(expr)
	for _, pair := range pairs {
		key, _ := pair.Key.Value(nil)
		name, _ := ctyText(key)
		var inner []dep.Mention
		if depth > 1 {
			inner, _ = hclKeys(pair.Value, prefix+name+".", depth-1)
		}
		if keys = append(keys, inner...); len(inner) == 0 && name != "" {
			keys = append(keys, dep.Mention{Kind: dep.Input, Name: prefix + name, Line: hclLine(pair.Key)})
		}
	}
	return keys, !notObject.HasErrors()
}
