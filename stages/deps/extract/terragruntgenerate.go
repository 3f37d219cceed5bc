package extract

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
		lines, generated := strings.SplitAfter(source.Text, "\n"), source
		first, last := hclLine(contents), min(contents.Range().End.Line, len(lines))
		isHeredoc := last > first && strings.Contains(lines[first-1], "<<")
		if isHeredoc {
			generated.Text = strings.Repeat("\n", first) + strings.Join(lines[first:last-1], "")
		}
		if !isHeredoc || parseTerraform(generated, facts) != nil {
			facts.Unresolved(first, "generated Terraform is built by a template, which is not rendered")
		}
	}
}
