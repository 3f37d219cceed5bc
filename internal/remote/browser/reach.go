package browser

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
)

// Reach waits for the app to give any answer at all, since it may still be starting.
func Reach(ctx context.Context, address string, patience time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Close = true
	origin := journey.OriginOf(address)
	for refused := false; ; refused = true {
		reply, err := http.DefaultTransport.RoundTrip(request)
		failure, _ := errors.AsType[*net.OpError](err)
		_, unknown := errors.AsType[*net.DNSError](err)
		dialling := failure != nil && failure.Op == "dial"
		switch {
		case err == nil:
			return reply.Body.Close()
		case ctx.Err() != nil && !refused:
			return fmt.Errorf("the app at %s timed out, with no answer in %v: it may be stuck, or still starting", origin, patience)
		case ctx.Err() == nil && (unknown || !dialling):
			return fmt.Errorf("the app at %s cannot be reached: %w", origin, err)
		case journey.Pause(ctx, 100*time.Millisecond) != nil:
			return fmt.Errorf("the app at %s refused the connection for %v: start it, or correct base_url or --url", origin, patience)
		}
	}
}
