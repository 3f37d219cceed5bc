package journey

import (
	"context"
	"time"
)

// Browser opens windows that share no cookies or storage.
type Browser interface {
	Open(ctx context.Context, session Session) (Window, error)
	Close()
}

// Window is one test's view of the app: its tabs, of which the newest is in front.
type Window interface {
	// Look waits for the page's requests and navigations, and reads it. It fails once the page has tried to leave the allowed origins.
	Look(ctx context.Context) (*Snapshot, error)
	// Do fails with an Unready when it did nothing and a later try may work.
	Do(ctx context.Context, action Action) error
	// Events gives what has happened since it was last called.
	Events() []Event
	// Peek gives the cookies, and the storage of the page in front. Session adds that of the other origins, and leaves the page to read it.
	Peek(ctx context.Context) (Session, error)
	Session(ctx context.Context) (Session, error)
	// Screenshot gives a PNG in which the text that is secret is blanked. It leaves the page changed.
	Screenshot(ctx context.Context, secret func(text string) bool) ([]byte, error)
	Observed() Observed
	Close()
}

// Verb is a kind of action.
type Verb string

// The verbs.
const (
	Navigate    Verb = "navigate"
	Back        Verb = "back"
	Forward     Verb = "forward"
	Reload      Verb = "reload"
	Click       Verb = "click"
	DoubleClick Verb = "double-click"
	RightClick  Verb = "right-click"
	Hover       Verb = "hover"
	Fill        Verb = "fill"
	Select      Verb = "select"
	Check       Verb = "check"
	Uncheck     Verb = "uncheck"
	Press       Verb = "press"
	Scroll      Verb = "scroll"
	Drag        Verb = "drag"
	Upload      Verb = "upload"
	Accept      Verb = "accept"
	Dismiss     Verb = "dismiss"
	SwitchTab   Verb = "switch-tab"
	CloseTab    Verb = "close-tab"
	Wait        Verb = "wait"
)

// Action is one thing done to a page. To is where a Drag ends.
type Action struct {
	Verb       Verb
	Target, To *Node
	Value      string
}

// Unready says why an element cannot be used yet: it is covered, disabled or gone.
type Unready string

func (u Unready) Error() string { return string(u) }

// Event is the answer to a write, or to a request for a page. Status is 0 when none came.
type Event struct {
	Method, URL string
	Status      int
	// Page is true when the answer was for the whole tab.
	Page bool
}

// Failed reports whether the request went wrong.
func (e Event) Failed() bool { return e.Status == 0 || e.Status >= 400 }

// Pause waits, unless the context ends first.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}
