package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/kubernetes"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func (t *terraformFile) addResource(kind string, body hcl.Body) {
	switch {
	case kind == "helm_release":
		t.addHelmRelease(body)
	case kind == "docker_image" && len(hclBlocks(body, "build", 0)) == 0:
		t.addImageExpression(hclAttribute(body, "name"))
	case strings.HasPrefix(kind, "kubernetes_"):
		t.addContainers(body)
	}
}

func (t *terraformFile) addHelmRelease(body hcl.Body) {
	chart := hclAttribute(body, "chart")
	if chart == nil || t.startsLocal(chart) {
		return
	}
	name, knowsName := t.text(chart)
	version, knowsVersion := t.text(hclAttribute(body, "version"))
	repository, knowsRepository := t.text(hclAttribute(body, "repository"))
	added := false
	switch isURL := strings.Contains(name, "://"); {
	case address.IsLocal(name) || address.IsLocal(repository):
	case !knowsName || !knowsVersion:
		t.facts.Unresolved(hclLine(chart), "a chart's name or version depends on a value that cannot be read here")
	case isURL || repository != "" || !knowsRepository || !kubernetes.IsChartFolder(t.source, name):
		added = kubernetes.AddChart(t.facts, hclToken(t.facts, chart), hclToken(t.facts, hclAttribute(body, "version")), name, version)
	}
	if added {
		t.facts.AddCall(t.releaseCall(body))
	}
}

func (t *terraformFile) addContainers(body hcl.Body) {
	for _, kind := range []string{"spec", "job_template", "template"} {
		for _, block := range hclBlocks(body, kind, 0) {
			t.addContainers(block.Body)
		}
	}
	for _, kind := range []string{"init_container", "container"} {
		for _, container := range hclBlocks(body, kind, 0) {
			t.addImageExpression(hclAttribute(container.Body, "image"))
		}
	}
}

func (t *terraformFile) addImageExpression(expr hcl.Expression) {
	if expr == nil {
		return
	}
	image, known := t.text(expr)
	if !known {
		image = manifest.Unset("an expression")
	}
	images.Add(t.facts, hclToken(t.facts, expr), image)
}
