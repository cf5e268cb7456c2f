package accesslog

import (
	"slices"
	"time"

	"robotsmith/core/crawler"
)

// chartedPurposes each have their own series. Other crawlers share otherSeries, and unknown bots
// share unknownSeries.
var chartedPurposes = [...]crawler.Purpose{crawler.Search, crawler.AISearch, crawler.AITraining, crawler.UserFetch}

const (
	// SeriesCount is the number of series in a chart.
	SeriesCount = len(chartedPurposes) + 2

	otherSeries, unknownSeries = SeriesCount - 2, SeriesCount - 1
	maxChartDays               = 184
)

// ListSeriesNames returns the label of each series in a Bar.
func ListSeriesNames() [SeriesCount]string {
	names := [SeriesCount]string{otherSeries: "Other crawlers", unknownSeries: "Unknown bots"}
	for i, purpose := range chartedPurposes {
		names[i] = purpose.Label()
	}
	return names
}

func findSeriesIndex(c *crawler.Crawler) int {
	if i := slices.Index(chartedPurposes[:], c.Purpose); i >= 0 {
		return i
	}
	return otherSeries
}

// Bar is a number of requests for each series.
type Bar [SeriesCount]int

// Sum returns the requests of all series.
func (b Bar) Sum() int {
	sum := 0
	for _, requests := range b {
		sum += requests
	}
	return sum
}

// Day contains the request counts of one UTC day.
type Day struct {
	Date     time.Time
	Requests Bar
}

// Chart has a bar for every day from StartDate on, including days without requests.
type Chart struct {
	StartDate      time.Time
	Bars           []Bar
	Totals         Bar
	IsTruncated    bool // whether the logs have days before StartDate
	PublishedIndex int  // index of the bar that contains Report.PublishedAt, or -1
}

// BuildChart returns a chart of the last maxChartDays days of the logs.
func (r *Report) BuildChart() Chart {
	c := Chart{PublishedIndex: -1}
	if len(r.Days) == 0 {
		return c
	}
	last := r.Days[len(r.Days)-1].Date
	start := slices.IndexFunc(r.Days, func(d Day) bool { return d.Date.After(last.AddDate(0, 0, -maxChartDays)) })
	c.StartDate, c.IsTruncated = r.Days[start].Date, start > 0
	c.Bars = make([]Bar, c.computeBarIndex(last)+1)
	for _, day := range r.Days[start:] {
		c.Bars[c.computeBarIndex(day.Date)] = day.Requests
		for series, requests := range day.Requests {
			c.Totals[series] += requests
		}
	}
	if !r.PublishedAt.Before(c.StartDate) && c.computeBarIndex(r.PublishedAt) < len(c.Bars) {
		c.PublishedIndex = c.computeBarIndex(r.PublishedAt)
	}
	return c
}

func (c Chart) computeBarIndex(t time.Time) int {
	return int((t.Unix() - c.StartDate.Unix()) / secondsPerDay)
}

// ComputeBarDate returns the date of a bar.
func (c Chart) ComputeBarDate(bar int) time.Time { return c.StartDate.AddDate(0, 0, bar) }

// ComputeAxisMax returns a round, even number that no bar's total exceeds.
func (c Chart) ComputeAxisMax() int {
	maxTotal := 0
	for _, bar := range c.Bars {
		maxTotal = max(maxTotal, bar.Sum())
	}
	for scale := 1; ; scale *= 10 {
		for _, multiplier := range []int{2, 4, 6, 8, 10, 12, 16} {
			if multiplier*scale >= maxTotal {
				return multiplier * scale
			}
		}
	}
}
