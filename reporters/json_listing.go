package reporters

import "github.com/blastradius/blastradius/internal/report"

type jsonReferences struct {
	jsonHeader
	References []jsonReference `json:"references"`
	Notes      []string        `json:"notes"`
}

type jsonReference struct {
	jsonLocation
	Type     string     `json:"type"`
	Name     string     `json:"name"`
	Spec     string     `json:"spec"`
	Resolved string     `json:"resolved"`
	Pinning  string     `json:"pinning"`
	Direct   bool       `json:"direct"`
	Dev      bool       `json:"dev"`
	Recorded bool       `json:"recorded,omitempty"`
	Subpath  string     `json:"subpath,omitempty"`
	Paths    [][]string `json:"paths,omitempty"`
	Move     *jsonMove  `json:"to,omitempty"`
}

type jsonMove struct {
	Status string   `json:"status"`
	Clears []string `json:"clears"`
	Brings []string `json:"brings"`
}

func moveJSON(move *report.Move) *jsonMove {
	if move == nil {
		return nil
	}
	return &jsonMove{move.Status, listJSON(move.Clears), listJSON(move.Brings)}
}

func referencesJSON(header jsonHeader, list report.References) jsonReferences {
	return jsonReferences{header, mapped(list.References, func(r report.Reference) jsonReference {
		return jsonReference{locationJSON(r.At), r.Type, r.Name, r.Spec, r.Version, r.Pinning, r.Direct, r.Dev, r.Recorded, r.Subpath, r.Paths, moveJSON(r.Move)}
	}), listJSON(list.Notes)}
}

type jsonHygiene struct {
	jsonHeader
	Artifacts []jsonShared `json:"artifacts"`
}

type jsonShared struct {
	Type      string           `json:"type"`
	Name      string           `json:"name"`
	Pinning   string           `json:"pinning"`
	Consumers int              `json:"consumers"`
	Drift     bool             `json:"drift"`
	Versions  []jsonVersionUse `json:"versions"`
}

type jsonVersionUse struct {
	Version      string   `json:"version"`
	Pinning      string   `json:"pinning"`
	Repositories []string `json:"repositories"`
}

func hygieneJSON(header jsonHeader, hygiene report.Hygiene) jsonHygiene {
	return jsonHygiene{header, mapped(hygiene.Artifacts, func(a report.SharedArtifact) jsonShared {
		versions := mapped(a.Versions, func(v report.VersionUse) jsonVersionUse { return jsonVersionUse(v) })
		return jsonShared{a.Type, a.Name, a.Pinning, a.Repositories, a.Drift, versions}
	})}
}

type jsonRepositories struct {
	jsonHeader
	Repositories []jsonRepository `json:"repositories"`
}

type jsonRepository struct {
	Name       string `json:"name"`
	Folder     string `json:"folder"`
	Source     string `json:"source,omitempty"`
	Commit     string `json:"commit,omitempty"`
	Status     string `json:"status,omitempty"`
	References int    `json:"references"`
	Packages   int    `json:"locked_packages"`
	IndexedAt  string `json:"indexed_at"`
}

func repositoriesJSON(header jsonHeader, list report.Repositories) jsonRepositories {
	return jsonRepositories{header, mapped(list.Repositories, func(r report.Repository) jsonRepository {
		return jsonRepository{r.Name, r.Folder, r.Source, r.Commit, r.Status, r.References, r.Packages, timeJSON(r.IndexedAt)}
	})}
}

type jsonStats struct {
	jsonAdvisories
	Repositories int             `json:"repositories"`
	Packages     int             `json:"locked_packages"`
	Bytes        int64           `json:"bytes"`
	Types        []jsonTypeCount `json:"types"`
}

type jsonTypeCount struct {
	Type       string `json:"type"`
	Artifacts  int    `json:"artifacts"`
	Shared     int    `json:"shared"`
	References int    `json:"references"`
}

func statsJSON(header jsonHeader, stats report.Stats) jsonStats {
	types := mapped(stats.Types, func(c report.TypeCount) jsonTypeCount { return jsonTypeCount(c) })
	return jsonStats{advisoriesJSON(header, stats.Coverage), stats.Repositories, stats.Packages, stats.Bytes, types}
}

type jsonAdvisories struct {
	jsonHeader
	Ecosystems []jsonCoverage `json:"ecosystems"`
}

type jsonCoverage struct {
	Ecosystem string `json:"ecosystem"`
	Records   int    `json:"records"`
	AsOf      string `json:"as_of"`
	Names     int    `json:"names_looked_up"`
}

func advisoriesJSON(header jsonHeader, coverage []report.Coverage) jsonAdvisories {
	return jsonAdvisories{header, mapped(coverage, func(c report.Coverage) jsonCoverage {
		return jsonCoverage{c.Ecosystem, c.Records, timeJSON(c.AsOf), c.Names}
	})}
}
