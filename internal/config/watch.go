package config

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/blastradius/blastradius/internal/report"
)

// Watch says how often `watch` asks, and who hears of a new alert beside its log.
type Watch struct {
	IntervalMinutes int  `json:"interval_minutes"`
	Desktop         bool `json:"desktop"`
	// WebhookURL is empty for none. It is a secret, so no message holds it.
	WebhookURL         string `json:"webhook_url"`
	WebhookMinSeverity string `json:"webhook_min_severity"`
}

func defaultWatch() Watch {
	return Watch{IntervalMinutes: 60, Desktop: true, WebhookMinSeverity: report.High.String()}
}

// WebhookFloor is the lowest severity that is posted.
func (w Watch) WebhookFloor() report.Severity {
	floor, _ := report.ParseSeverity(w.WebhookMinSeverity) // Loading has checked it.
	return floor
}

func (w Watch) validate() error {
	const year = 366 * 24 * 60
	_, err := report.ParseSeverity(w.WebhookMinSeverity)
	if w.IntervalMinutes < 1 || w.IntervalMinutes > year {
		err = errors.Join(err, fmt.Errorf("interval_minutes must be from 1 to %d", year))
	}
	if w.WebhookURL != "" && !isWebAddress(w.WebhookURL) {
		err = errors.Join(err, errors.New("webhook_url must be an https:// or http:// address"))
	}
	if err != nil {
		return fmt.Errorf("watch: %w", err)
	}
	return nil
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Host != "" && (address.Scheme == "https" || address.Scheme == "http")
}
