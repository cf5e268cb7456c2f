package accesslog

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"
)

const maxJSONDepth = 4

var (
	errIncompleteObject = errors.New("not a single complete JSON object")
	hexEscapes          = strings.NewReplacer(`\\`, `\\`, `\x`, "%")
)

// jsonLine contains the fields of a JSON log entry, matched by key name up to maxJSONDepth.
type jsonLine struct {
	namedFields
	// Vercel logs the request under "proxy", perhaps in several records with one id.
	hasProxy  bool
	requestID string
}

func parseJSON(line string, r *request) error {
	if line[0] != '{' {
		return errUnknownFormat
	}
	// Servers write JSON from templates, so it is often invalid: an unquoted - for a number, or
	// nginx's \xHH for a byte. gjson tolerates the first.
	if strings.Contains(line, `\x`) {
		line = hexEscapes.Replace(line)
	}
	if !isSingleObject(strings.TrimSuffix(line, ",")) {
		return errIncompleteObject
	}
	var j jsonLine
	j.collectFields(gjson.Parse(line), "", 1)
	if j.values[fieldTarget] == "" {
		if wrapped := strings.TrimSpace(j.values[fieldLine]); wrapped != "" && len(wrapped) < len(line) {
			r.wrappedLine = wrapped
			return nil
		}
		return errNoTarget
	}
	if j.hasProxy {
		if j.values[fieldStatus] == "-1" { // a background revalidation, not a client request
			return errNoRequest
		}
		r.id = j.requestID
	}
	j.populateRequest(r)
	return nil
}

// isSingleObject reports whether the opening brace of s is closed by its last byte. Without this
// check, a truncated or concatenated line would be partially parsed.
func isSingleObject(s string) bool {
	// Fast path: a flat object without escapes is complete if its last brace is outside quotes.
	if strings.HasSuffix(s, "}") && strings.Count(s, "{") == 1 && !strings.Contains(s, `\`) {
		return strings.Count(s, `"`)%2 == 0
	}
	depth := 0
	for s != "" {
		switch s[0] {
		case '"':
			_, rest, found := cutQuoted(s)
			if !found {
				return false
			}
			s = rest
			continue
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return len(s) == 1
			}
		}
		s = s[1:]
	}
	return false
}

// parsePrefixedJSON reads an object after a syslog prefix, or after the time and
// level that Caddy's console format puts first.
func parsePrefixedJSON(line string, r *request) error {
	start := strings.Index(line, `{"`)
	if start <= 0 || !strings.HasSuffix(line, "}") {
		return errUnknownFormat
	}
	err := parseJSON(line[start:], r)
	if r.time == "" {
		r.time, _, _ = strings.Cut(line[:start], "\t")
	}
	return err
}

// collectFields stores each value of object whose key is known, with or without the parent key as a
// prefix: "url":{"path":…} matches "urlpath", or else "path".
func (j *jsonLine) collectFields(object gjson.Result, parent string, depth int) {
	inHeaders := strings.HasSuffix(parent, "eaders")
	object.ForEach(func(key, value gjson.Result) bool {
		if value.IsObject() {
			j.hasProxy = j.hasProxy || key.Str == "proxy"
			if depth < maxJSONDepth && !isUnrelatedObject(key.Str) {
				j.collectFields(value, key.Str, depth+1)
			}
			return true
		}
		if key.Str == "requestId" {
			j.requestID = value.Str
		}
		var buffer [64]byte
		prefix := appendNormalizedKey(buffer[:0], parent)
		nested := appendNormalizedKey(prefix, key.Str)
		name, known := fieldNames[string(nested)]
		if !known && parent != "" {
			name, known = fieldNames[string(nested[len(prefix):])]
		}
		if known && (!inHeaders || isTrustedHeader(name.field, key.Str)) {
			j.setIfPreferred(name, extractText(value))
		}
		return true
	})
}

// isUnrelatedObject reports whether the object under key describes something other than the
// request, although it may have the same keys.
func isUnrelatedObject(key string) bool {
	key = strings.ToLower(key)
	for _, start := range [...]string{"upstream", "origin", "server", "destination", "host", "tls", "resp_h", "response_h", "responseh"} {
		if strings.HasPrefix(key, start) {
			return true
		}
	}
	return strings.Contains(key, "refer")
}

// isTrustedHeader reports whether the request header key may set f. It prevents a client from
// forging a field by sending a header with that field's name.
func isTrustedHeader(f field, key string) bool {
	key = strings.ReplaceAll(key, "_", "-")
	switch f {
	case fieldAgent:
		return strings.EqualFold(key, "User-Agent")
	case fieldHost:
		return strings.EqualFold(key, "Host")
	default:
		return f == fieldReferrer || f == fieldForwarded
	}
}

func extractText(value gjson.Result) string {
	if value.IsArray() { // a header's values
		value = value.Get("0")
	}
	if value.Type == gjson.Number {
		return strings.TrimSuffix(value.Raw, ".0") // some data tools write integers with ".0"
	}
	return strings.TrimSpace(value.Str)
}
