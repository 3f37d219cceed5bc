package terraform

import (
	"path"

	"github.com/hashicorp/hcl/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/kubernetes"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// releaseCall reads a helm_release, whose settings are blocks up to version 2 of the provider and lists after it.
func (t *terraformFile) releaseCall(body hcl.Body) (call dep.Call) {
	var names []hcl.Expression
	for _, setting := range []string{"set", "set_list", "set_sensitive"} {
		for _, block := range hclBlocks(body, setting, 0) {
			names = append(names, hclAttribute(block.Body, "name"))
		}
		for _, item := range hclItems(hclAttribute(body, setting)) {
			names = append(names, hclField(item, "name"))
		}
	}
	call.Hidden = len(hclBlocks(body, "dynamic", 1)) > 0
	for _, name := range names {
		if text, _ := t.text(name); text != "" {
			call.Names = append(call.Names, kubernetes.SetKey(text, hclLine(name)))
		} else {
			call.Hidden = true
		}
	}
	for _, values := range hclItems(hclAttribute(body, "values")) {
		keys, whole := t.releaseValues(values)
		call.Names, call.Hidden = append(call.Names, keys...), call.Hidden || !whole || len(keys) == 0
	}
	return call
}

// releaseValues reads yamlencode({...}), file(...), templatefile(...) or a heredoc.
func (t *terraformFile) releaseValues(values hcl.Expression) (keys []dep.Mention, whole bool) {
	called, notCall := hcl.ExprCall(values)
	switch {
	case notCall.HasErrors() || len(called.Arguments) == 0:
		return kubernetes.ValueKeys(&tree.Node{Kind: tree.Scalar, Value: heredocText(t.lines(), values), Line: hclLine(values) + 1}, ""), true
	case called.Name == "yamlencode" || called.Name == "jsonencode":
		return hclKeys(called.Arguments[0], "", kubernetes.MaxValueDepth)
	default:
		name, _ := t.text(called.Arguments[0])
		return kubernetes.ValueKeys(manifest.ReadYAMLBeside(t.source, name), path.Join(path.Dir(t.source.Path), name)), true
	}
}
