package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/blastradius/blastradius/internal/dep"
)

// addGenerated reads the Terraform in the heredoc of a generate block, where providers are usually pinned.
func addGenerated(source dep.Source, body hcl.Body, facts *dep.Facts) {
	for _, block := range hclBlocks(body, "generate", 1) {
		contents := hclAttribute(block.Body, "contents")
		if contents == nil {
			continue
		}
		first, text, generated := hclLine(contents), heredocText(strings.Split(source.Text, "\n"), contents), source
		generated.Text = strings.Repeat("\n", first) + text
		if text == "" || parseTerraform(generated, facts) != nil {
			facts.Unresolved(first, "generated Terraform is built by a template, which is not rendered")
		}
	}
}
