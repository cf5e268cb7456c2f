package accesslog

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

const (
	commonLayout  = "2/Jan/2006:15:04:05 -0700"
	secondsPerDay = 24 * 60 * 60
)

// timeLayouts lists the timestamp layouts that logs use. A time without a zone is parsed as UTC.
var timeLayouts = []string{
	commonLayout, time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04:05 -0700", time.DateTime, "2/Jan/2006:15:04:05", time.RFC1123Z, "2006/01/02 15:04:05",
}

// timeParser parses timestamps, with a fast path for those similar to the previous one.
type timeParser struct {
	layoutIndex int // index in timeLayouts of the last matching layout
	// The hour prefix and zone of the last timestamp in commonLayout.
	hour, zone string
	hourStart  int64
}

// parse returns s as Unix seconds, or 0 if s is invalid.
func (p *timeParser) parse(s string) int64 {
	const hourEnd, zoneStart = len("02/Jan/2006:15"), len("02/Jan/2006:15:04:05")
	if len(s) != len("02/Jan/2006:15:04:05 -0700") || s[hourEnd] != ':' || s[hourEnd+3] != ':' {
		return p.parseAny(s)
	}
	minutes, minutesOK := parseCount(s[hourEnd+1 : hourEnd+3])
	seconds, secondsOK := parseCount(s[hourEnd+4 : zoneStart])
	if !minutesOK || !secondsOK || minutes > 59 || seconds > 59 {
		return p.parseAny(s)
	}
	if s[:hourEnd] != p.hour || s[zoneStart:] != p.zone {
		timestamp := p.parseAny(s)
		if timestamp == 0 {
			return 0
		}
		p.hour, p.zone = strings.Clone(s[:hourEnd]), strings.Clone(s[zoneStart:])
		p.hourStart = timestamp - minutes*60 - seconds
	}
	return p.hourStart + minutes*60 + seconds
}

func (p *timeParser) parseAny(s string) int64 {
	s = strings.TrimSpace(s)
	if !strings.Contains(s, ":") {
		return parseEpoch(s)
	}
	for range timeLayouts {
		if t, err := time.Parse(timeLayouts[p.layoutIndex], s); err == nil {
			return validateTimestamp(t.Unix())
		}
		p.layoutIndex = (p.layoutIndex + 1) % len(timeLayouts)
	}
	return 0
}

func parseEpoch(s string) int64 {
	epoch, err := strconv.ParseFloat(s, 64)
	inRange := 0 < epoch && epoch < 1e19 // false for NaN too
	if err != nil || !inRange {
		return 0
	}
	for epoch > 1e10 { // milliseconds, microseconds or nanoseconds
		epoch /= 1000
	}
	return validateTimestamp(int64(epoch))
}

// validateTimestamp returns seconds, or 0 if it is before 1990 or after 2100.
func validateTimestamp(seconds int64) int64 {
	const minTimestamp, maxTimestamp = 631152000, 4133980800
	if seconds < minTimestamp || seconds >= maxTimestamp {
		return 0
	}
	return seconds
}

// convertTimestamp converts Unix seconds to a UTC time, and 0 to the zero time.
func convertTimestamp(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// FormatTime is like Time.Format, but returns "" for the zero time.
func FormatTime(t time.Time, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(layout)
}

// ParseSince parses text as a date, which starts at midnight UTC, or as an RFC 3339 time.
func ParseSince(text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day, nil
	}
	if timestamp, err := time.Parse(time.RFC3339, text); err == nil {
		return timestamp.UTC(), nil
	}
	return time.Time{}, errors.New("write the day as year-month-day, such as 2026-12-31")
}
