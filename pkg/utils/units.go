package utils

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// ParseAge is [time.ParseDuration] that also takes days and weeks, as in 7d and 2w, and no negative time.
func ParseAge(text string) (time.Duration, error) {
	for suffix, unit := range map[string]time.Duration{"d": Day, "w": 7 * Day} {
		number, hasSuffix := strings.CutSuffix(text, suffix)
		if count, err := strconv.ParseUint(number, 10, 13); err == nil && hasSuffix {
			return time.Duration(count) * unit, nil
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return age, nil
	}
	return 0, errors.New("use an age such as 12h or 7d")
}

// Bytes writes a size for people, as "2 GB" or "1.5 MB". The units are powers of 1024.
func Bytes(size int64) string {
	value, units := float64(size), []string{"bytes", "KB", "MB", "GB", "TB"}
	for ; value >= 1024 && len(units) > 1; units = units[1:] {
		value /= 1024
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") + " " + units[0]
}
