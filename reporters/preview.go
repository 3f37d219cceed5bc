package reporters

import "github.com/blastradius/blastradius/internal/report"

func (t *terminal) preview(report.Preview)                {}
func previewPage(report.Preview) page                     { return page{} }
func previewJSON(header jsonHeader, _ report.Preview) any { return header }
func savesPage(report.Saves) page                         { return page{} }
func savesJSON(header jsonHeader, _ report.Saves) any     { return header }
