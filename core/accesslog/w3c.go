package accesslog

import (
	"regexp"
	"strings"
)

// w3cParser reads the W3C extended format of IIS and CloudFront, whose columns
// are named by the last header above them:
//
//	#Fields: date time cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status
//	2027-01-03 10:15:32 /shop/hats sort=price 192.0.2.1 GPTBot/1.2 200
type w3cParser struct {
	columns    []fieldName // nil before any header
	cloudFront bool
}

func (p *w3cParser) parse(line string, r *request) error {
	if names, isHeader := strings.CutPrefix(line, headerPrefix); isHeader {
		p.readHeader(names)
		return errNoRequest
	}
	if p.columns == nil {
		return errUnknownFormat
	}
	separator := " "
	if strings.Contains(line, "\t") {
		separator = "\t"
	}
	var fields namedFields
	for _, column := range p.columns {
		if line == "" {
			return errUnknownFormat
		}
		var value string
		value, line = cutW3CValue(line, separator)
		fields.setIfPreferred(column, value)
	}
	if line != "" || fields.values[fieldTarget] == "" {
		return errUnknownFormat
	}
	fields.populateRequest(r)
	if p.cloudFront {
		if strings.HasSuffix(r.host, ".cloudfront.net") { // not the site's own name
			r.host = ""
		}
		if strings.Contains(r.target, "%25") {
			r.target = doubleEncodingPattern.ReplaceAllString(r.target, "%$1")
		}
	}
	return nil
}

var doubleEncodingPattern = regexp.MustCompile(`%25([0-9A-Fa-f]{2})`)

func (p *w3cParser) readHeader(names string) {
	p.columns = nil
	p.cloudFront = strings.Contains(names, "x-edge-")
	for name := range strings.FieldsSeq(names) {
		p.columns = append(p.columns, fieldNames[string(appendNormalizedKey(nil, name))])
	}
}

// cutW3CValue returns a row's first value. In quotes, it may hold separators.
func cutW3CValue(row, separator string) (value, rest string) {
	if inner, isQuoted := strings.CutPrefix(row, `"`); isQuoted {
		if value, rest, found := strings.Cut(inner, `"`+separator); found {
			return value, rest
		}
		if value, found := strings.CutSuffix(inner, `"`); found {
			return value, ""
		}
	}
	value, rest, _ = strings.Cut(row, separator)
	return value, rest
}
