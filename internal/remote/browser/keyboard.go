package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"github.com/blastradius/blastradius/internal/journey"
)

func (h handle) focus(ctx context.Context) error {
	if send(ctx, h.session, dom.Focus, dom.FocusParams{BackendNodeID: h.id}) != nil {
		return journey.Unready("it does not take the focus")
	}
	return nil
}

// fill replaces a field's text, and reads it back.
func (h handle) fill(ctx context.Context, kind, value string) (err error) {
	if err := h.focus(ctx); err != nil {
		return err
	}
	if slices.Contains([]string{"date", "time", "datetime-local", "month", "week", "color", "range"}, kind) {
		_, err = h.call(ctx, "setValue", value)
	} else {
		err = h.replaceText(ctx, value)
	}
	if err != nil {
		return err
	}
	// A field may add spaces or dashes of its own. One that is gone has taken the text and moved on.
	if held, err := h.call(ctx, "readValue"); err == nil && (!strings.Contains(letters(held), letters(value)) || value == "" && letters(held) != "") {
		return errors.New("the field did not take the value")
	}
	return nil
}

// replaceText types the last character as a key, for the pages that listen to keys and not to input.
func (h handle) replaceText(ctx context.Context, value string) error {
	selectAll := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Commands: []string{"selectAll"}}
	if err := send(ctx, h.session, input.DispatchKeyEvent, selectAll); err != nil {
		return err
	} else if value == "" {
		return press(ctx, h.session, "Backspace")
	}
	last, size := utf8.DecodeLastRuneInString(value)
	if last > unicode.MaxASCII || !unicode.IsLetter(last) && !unicode.IsDigit(last) {
		size = 0
	}
	if head := value[:len(value)-size]; head != "" {
		if err := send(ctx, h.session, input.InsertText, input.InsertTextParams{Text: head}); err != nil || size == 0 {
			return err
		}
	}
	return press(ctx, h.session, string(last))
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// press takes a key such as Enter, a or Control+Shift+K.
func press(ctx context.Context, s *session, chord string) error {
	var modifiers int64
	bits := map[string]int64{"alt": 1, "option": 1, "control": 2, "ctrl": 2, "meta": 4, "cmd": 4, "command": 4, "shift": 8}
	for {
		name, rest, _ := strings.Cut(chord, "+")
		bit := bits[strings.ToLower(strings.TrimSpace(name))]
		if bit == 0 || rest == "" {
			break
		}
		modifiers, chord = modifiers|bit, strings.TrimSpace(rest)
	}
	if modifiers&^bits["shift"] != 0 {
		chord = strings.ToLower(chord)
	}
	key := keyNamed(chord)
	if key == nil {
		return fmt.Errorf("%q is not a key", chord)
	}
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Modifiers: modifiers, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
	if key.Print && modifiers&^bits["shift"] == 0 {
		event.Text = key.Text
	}
	if err := send(ctx, s, input.DispatchKeyEvent, event); err != nil {
		return err
	}
	event.Type, event.Text = input.DispatchKeyEventTypeKeyUp, ""
	return send(ctx, s, input.DispatchKeyEvent, event)
}

func keyNamed(name string) *kb.Key {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) {
		return kb.Keys[r]
	}
	name = strings.TrimSuffix(letters(name), "arrow")
	if r, ok := map[string]rune{"space": ' ', "spacebar": ' ', "enter": '\r', "return": '\r', "esc": '\x1b'}[name]; ok {
		return kb.Keys[r]
	}
	for _, key := range kb.Keys {
		if strings.EqualFold(key.Key, name) || strings.EqualFold(key.Key, "arrow"+name) {
			return key
		}
	}
	return nil
}
