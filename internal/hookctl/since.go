package hookctl

import (
	"errors"
	"flag"
	"time"

	"github.com/hookrail/hookrail/pkg/utils"
)

func sinceFlag(flags *flag.FlagSet) *time.Time {
	var since time.Time
	flags.Func("since", "only from `TIME` on: 30m, 12h, 7d, 2w or 2026-03-01", func(value string) (err error) {
		since, err = parseSince(value, time.Now())
		return err
	})
	return &since
}

func parseSince(text string, now time.Time) (time.Time, error) {
	for _, layout := range [...]string{time.DateOnly, time.DateTime, time.RFC3339} {
		if since, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return since, nil
		}
	}
	if ago, err := utils.ParseAge(text); err == nil {
		return now.Add(-ago), nil
	}
	return now, errors.New("use an age such as 12h or 7d, or a date such as 2026-03-01")
}
