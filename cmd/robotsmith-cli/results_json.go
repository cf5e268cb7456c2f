package main

import (
	"bytes"
	"strings"

	"robotsmith/core/urlcheck"
)

// testSummary is the "summary" member of the test command's JSON output.
type testSummary struct {
	URLs       int `json:"urls"`
	Blocked    int `json:"blocked"`
	Failed     int `json:"failed"`
	Unreadable int `json:"unreadable"`
	OtherHosts int `json:"other_hosts"`

	Weight *urlcheck.WeightRecord `json:"weight,omitzero"`
}

func (c *console) printResultsJSON(r *urlcheck.Results) error {
	return c.printJSONStream("results", func(printItem func([]byte, error) error) (any, error) {
		encoder := newRecordEncoder()
		for record := range r.Records() {
			if err := printItem(encoder.encode(record)); err != nil {
				return nil, err
			}
		}
		return map[string]testSummary{"summary": {
			URLs:       r.List.Len(),
			Blocked:    r.Blocked,
			Failed:     r.Failed,
			Unreadable: r.List.Unreadable.Count,
			OtherHosts: r.List.OtherHosts,
			Weight:     r.BuildWeightRecord(),
		}}, nil
	})
}

// A recordEncoder caches the encoded members that follow a record's URL. There may be millions of
// records, and most differ only in the URL.
type recordEncoder struct {
	suffixes map[suffixKey][]byte
	lastURL  string // the URL of the previous record
	urlEnd   int    // the offset in buffer at which lastURL ends
	buffer   []byte
}

// A suffixKey holds the values that determine a record's members after the URL.
type suffixKey struct {
	crawler, decision, expect, notes string
	line                             int
	weight                           float64
	dialectsDiffer                   bool
}

const (
	recordPrefix = `{"url":`
	// maxCachedSuffixes bounds the memory for a list in which every weight is different.
	maxCachedSuffixes = 1 << 14
)

func newRecordEncoder() *recordEncoder {
	return &recordEncoder{suffixes: map[suffixKey][]byte{}}
}

// encode returns the record's JSON, which is valid until the next call.
func (e *recordEncoder) encode(record *urlcheck.Record) ([]byte, error) {
	if e.buffer == nil || record.URL != e.lastURL {
		url, err := marshalJSON(record.URL)
		if err != nil {
			return nil, err
		}
		e.buffer = append(append(e.buffer[:0], recordPrefix...), url...)
		e.lastURL = record.URL
		e.urlEnd = len(e.buffer)
	}
	suffix, err := e.encodeSuffix(record)
	e.buffer = append(e.buffer[:e.urlEnd], suffix...)
	return e.buffer, err
}

func (e *recordEncoder) encodeSuffix(record *urlcheck.Record) ([]byte, error) {
	key := newSuffixKey(record)
	if suffix, known := e.suffixes[key]; known {
		return suffix, nil
	}
	encoded, err := marshalJSON(record)
	if err != nil {
		return nil, err
	}
	if len(e.suffixes) == maxCachedSuffixes {
		clear(e.suffixes)
	}
	suffix := bytes.Clone(encoded[e.urlEnd:])
	e.suffixes[key] = suffix
	return suffix, nil
}

func newSuffixKey(record *urlcheck.Record) suffixKey {
	key := suffixKey{
		crawler:        record.Crawler,
		decision:       record.Decision,
		expect:         record.Expect,
		notes:          strings.Join(record.URLNotes, "\n"),
		dialectsDiffer: record.DialectsDiffer,
	}
	if record.Line != nil {
		key.line = *record.Line
	}
	if record.Weight != nil {
		key.weight = *record.Weight
	}
	return key
}
