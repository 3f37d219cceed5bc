package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/storage"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
)

// cookieParam leaves out what is not set, which the protocol tells from what is empty.
type cookieParam struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitzero"`
	Domain   string  `json:"domain,omitzero"`
	Path     string  `json:"path,omitzero"`
	Expires  float64 `json:"expires,omitzero"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure,omitzero"`
	SameSite string  `json:"sameSite,omitzero"`
}

func (w *window) restore(ctx context.Context, saved journey.Session) error {
	var cookies []cookieParam
	for _, cookie := range saved.Cookies {
		cookie.Expires = max(cookie.Expires, 0)
		if cookie.URL == "" {
			cookie.Path = cmp.Or(cookie.Path, "/")
			if cookie.Domain == "" {
				cookie.URL = w.browser.site.Origins[0]
			}
		}
		cookies = append(cookies, cookieParam(cookie))
	}
	if len(cookies) > 0 {
		if err := w.browser.conn.Call(ctx, storage.SetCookies.Method, map[string]any{"cookies": cookies, "browserContextId": w.id}, nil); err != nil {
			return fmt.Errorf("the login's cookies were refused: %w", err)
		}
	}
	for _, stored := range saved.Origins {
		if len(stored.Items) == 0 || !w.browser.site.Allows(stored.Origin) {
			continue
		}
		origin := journey.OriginOf(stored.Origin)
		s, err := w.openBlank(ctx, origin)
		for _, item := range stored.Items {
			if err == nil {
				err = send(ctx, s, domstorage.SetDOMStorageItem, domstorage.SetDOMStorageItemParams{StorageID: localStorage(origin), Key: item.Name, Value: item.Value})
			}
		}
		if err != nil {
			return fmt.Errorf("restoring localStorage: %w", err)
		}
	}
	return nil
}

// openBlank opens an empty page of the origin, without which its storage cannot be reached.
func (w *window) openBlank(ctx context.Context, origin string) (*session, error) {
	s, err := w.front(ctx)
	if err == nil {
		err = w.navigate(ctx, s, origin+blankPath)
	}
	for err == nil && w.urlOf(s) != origin+blankPath {
		err = journey.Pause(ctx, time.Millisecond)
	}
	return s, err
}

func (w *window) urlOf(s *session) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return s.url
}

// Peek implements journey.Window.
func (w *window) Peek(ctx context.Context) (saved journey.Session, err error) {
	err = w.bounded(ctx, func(ctx context.Context) error {
		s, err := w.front(ctx)
		if err != nil {
			return err
		} else if origin := journey.OriginOf(w.urlOf(s)); origin != "" && w.openDialog() == nil {
			err = readStorage(ctx, s, origin, &saved)
		}
		return errors.Join(err, w.browser.conn.Call(ctx, storage.GetCookies.Method, storage.GetCookiesParams{BrowserContextID: w.id}, &saved))
	})
	return saved, err
}

// Session implements journey.Window.
func (w *window) Session(ctx context.Context) (saved journey.Session, err error) {
	saved, err = w.Peek(ctx)
	for _, origin := range w.browser.site.Origins {
		if err == nil && !slices.ContainsFunc(saved.Origins, func(stored journey.Storage) bool { return stored.Origin == origin }) {
			err = w.bounded(ctx, func(ctx context.Context) error {
				s, err := w.openBlank(ctx, origin)
				if err != nil {
					return err
				}
				return readStorage(ctx, s, origin, &saved)
			})
		}
	}
	return saved, err
}

func readStorage(ctx context.Context, s *session, origin string, into *journey.Session) error {
	found, err := cdp.Call(ctx, s, domstorage.GetDOMStorageItems, domstorage.GetDOMStorageItemsParams{StorageID: localStorage(origin)})
	items := lists.Map(found.Entries, func(entry domstorage.Item) journey.Item { return journey.Item{Name: entry[0], Value: entry[1]} })
	into.Origins = append(into.Origins, journey.Storage{Origin: origin, Items: items})
	return err
}

func localStorage(origin string) *domstorage.StorageID {
	return &domstorage.StorageID{SecurityOrigin: origin, IsLocalStorage: true}
}
