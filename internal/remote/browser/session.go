package browser

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domstorage"
	"github.com/chromedp/cdproto/storage"

	"github.com/blastradius/blastradius/internal/journey"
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
		if cookie.Expires = max(cookie.Expires, 0); cookie.URL == "" {
			if cookie.Path = cmp.Or(cookie.Path, "/"); cookie.Domain == "" {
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
		s, id, err := w.storageOf(ctx, journey.OriginOf(stored.Origin))
		for _, item := range stored.Items {
			if err == nil {
				err = send(ctx, s, domstorage.SetDOMStorageItem, domstorage.SetDOMStorageItemParams{StorageID: id, Key: item.Name, Value: item.Value})
			}
		}
		if err != nil {
			return fmt.Errorf("restoring localStorage: %w", err)
		}
	}
	return nil
}

// storageOf opens an empty page of the origin, without which its storage cannot be reached.
func (w *window) storageOf(ctx context.Context, origin string) (*session, *domstorage.StorageID, error) {
	s, err := w.front(ctx)
	if err == nil {
		err = w.navigate(ctx, s, origin+blankPath)
	}
	for err == nil && !w.isAtBlank(s, origin) {
		err = journey.Pause(ctx, time.Millisecond)
	}
	return s, &domstorage.StorageID{SecurityOrigin: origin, IsLocalStorage: true}, err
}

func (w *window) isAtBlank(s *session, origin string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return s.url == origin+blankPath
}

// Session implements journey.Window. It leaves the page.
func (w *window) Session(ctx context.Context) (saved journey.Session, err error) {
	err = w.bounded(ctx, func(ctx context.Context) error {
		if err := w.browser.conn.Call(ctx, storage.GetCookies.Method, storage.GetCookiesParams{BrowserContextID: w.id}, &saved); err != nil {
			return err
		}
		for _, origin := range slices.Compact(slices.Sorted(slices.Values(w.browser.site.Origins))) {
			s, id, err := w.storageOf(ctx, origin)
			if err != nil {
				return err
			}
			found, err := cdp.Call(ctx, s, domstorage.GetDOMStorageItems, domstorage.GetDOMStorageItemsParams{StorageID: id})
			if err != nil {
				return err
			}
			stored := journey.Storage{Origin: origin, Items: []journey.Item{}}
			for _, entry := range found.Entries {
				stored.Items = append(stored.Items, journey.Item{Name: entry[0], Value: entry[1]})
			}
			saved.Origins = append(saved.Origins, stored)
		}
		return nil
	})
	return saved, err
}
