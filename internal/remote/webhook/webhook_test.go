package webhook

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestLinesStayTextThroughARetry(t *testing.T) {
	var texts []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		_ = json.NewDecoder(r.Body).Decode(&message)
		if texts = append(texts, message.Text); len(texts) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer server.Close()
	err := Post(t.Context(), server.URL, "2 new", []string{"``` <!channel>", "@here/sdk & <https://a.example|b>"})
	want := "2 new\n```\n''' &lt;!channel&gt;\n@here/sdk &amp; &lt;https://a.example|b&gt;\n```"
	if err != nil || len(texts) != 2 || texts[1] != want {
		t.Errorf("got %q, %v", texts, err)
	}
}

func TestAFailureIsNamedWithoutTheAddress(t *testing.T) {
	redirecting := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/sign-in", http.StatusFound)
		}
	}))
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	dropping := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	for want, server := range map[string]*httptest.Server{"302 Found": redirecting, "not trusted": untrusted, "connection": dropping} {
		err := Post(t.Context(), server.URL+"/secret", "title", nil)
		if server.Close(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "127.") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
