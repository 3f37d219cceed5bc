package browser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestReachTellsSilenceFromRefusal(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stuck" {
			<-r.Context().Done()
		}
		w.WriteHeader(http.StatusInternalServerError)
	}))
	if err := Reach(t.Context(), app.URL, time.Minute); err != nil {
		t.Errorf("any answer will do: %v", err)
	}
	if err := Reach(t.Context(), app.URL+"/stuck", 50*time.Millisecond); err == nil || !strings.Contains(err.Error(), "timed out") {
		t.Errorf("silence: %v", err)
	}
	app.Close()
	if err := Reach(t.Context(), app.URL, time.Second); err == nil || !strings.Contains(err.Error(), "refused the connection") {
		t.Errorf("refusal: %v", err)
	}
}
