package extract

import "github.com/blastradius/blastradius/internal/dep"

func packageFormats() []dep.Format { return nil }
