package osvtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

const maxQueries = 1000

type query struct {
	entry
	PageToken string `json:"page_token"`
}

type hit struct {
	ID       string    `json:"id"`
	Modified time.Time `json:"modified"`
}

type result struct {
	Vulns         []hit  `json:"vulns,omitempty"`
	NextPageToken string `json:"next_page_token,omitempty"`
}

// queryBatch refuses any field but a package and a page token, so that a version or a purl fails the test that sends it.
func (s *Server) queryBatch(w http.ResponseWriter, r *http.Request) {
	var batch struct{ Queries []query }
	body := json.NewDecoder(r.Body)
	body.DisallowUnknownFields()
	if err := body.Decode(&batch); err != nil || len(batch.Queries) > maxQueries || slices.ContainsFunc(batch.Queries, query.invalid) {
		http.Error(w, "invalid query", http.StatusBadRequest)
		return
	}
	results := make([]result, len(batch.Queries))
	for i, q := range batch.Queries {
		s.asked = append(s.asked, q.Package.Ecosystem+":"+q.Package.Name)
		results[i] = s.answer(q)
	}
	_ = json.NewEncoder(w).Encode(map[string][]result{"results": results}) // The reply is in memory.
}

func (q query) invalid() bool {
	return q.Package.Name == "" || !slices.Contains(strings.Split(ecosystem.OSVNames(), ", "), q.Package.Ecosystem)
}

func (s *Server) answer(q query) result {
	var hits []hit
	for _, r := range s.newestFirst(func(r record) bool { return r.Withdrawn == "" && r.affects(q.entry) }) {
		hits = append(hits, hit{r.ID, r.Modified.Truncate(time.Microsecond)})
	}
	if q.PageToken == "" && len(hits) > s.pageSize {
		return result{NextPageToken: "0"}
	}
	start, _ := strconv.Atoi(q.PageToken) // No token is the start.
	hits = hits[min(start, len(hits)):]
	if len(hits) > s.pageSize {
		return result{hits[:s.pageSize], strconv.Itoa(start + s.pageSize)}
	}
	return result{Vulns: hits}
}

func (s *Server) newestFirst(keep func(record) bool) []record {
	var records []record
	for _, r := range s.records {
		if keep(r) {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Or(b.Modified.Compare(a.Modified), strings.Compare(a.ID, b.ID)) })
	return records
}

func (s *Server) vulnerability(w http.ResponseWriter, r *http.Request) {
	if found, ok := s.records[r.PathValue("id")]; ok {
		_, _ = io.WriteString(w, found.text)
		return
	}
	var ids []string
	for _, other := range s.newestFirst(func(other record) bool { return slices.Contains(other.Aliases, r.PathValue("id")) }) {
		ids = append(ids, other.ID)
	}
	message := "Bug not found."
	if len(ids) > 0 {
		message = "Bug not found, but the following aliases were: " + strings.Join(ids, " ")
	}
	w.WriteHeader(http.StatusNotFound)
	fmt.Fprintf(w, `{"code": 5, "message": %q}`, message)
}

func (s *Server) bulkFile(w http.ResponseWriter, r *http.Request) {
	records := s.newestFirst(func(found record) bool { return found.in(r.PathValue("ecosystem")) })
	switch file := r.PathValue("file"); {
	case len(records) == 0:
		http.NotFound(w, r)
	case file == "all.zip":
		texts := make([]string, len(records))
		for i, found := range records {
			texts[i] = found.text
		}
		_, _ = w.Write(Archive(texts...))
	case file == "modified_id.csv":
		for _, found := range records {
			fmt.Fprintf(w, "%s,%s\n", found.Modified.Format(time.RFC3339Nano), found.ID)
		}
	default:
		r.SetPathValue("id", strings.TrimSuffix(file, ".json"))
		s.vulnerability(w, r)
	}
}
