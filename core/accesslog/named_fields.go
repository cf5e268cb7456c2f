package accesslog

import (
	"net/netip"
	"strings"
)

// field identifies a request attribute in a log format with named fields.
type field uint8

const (
	fieldUnused field = iota
	fieldTarget
	fieldRelativePath // a path that may lack its first slash
	fieldQuery
	fieldHost
	fieldAgent
	fieldReferrer
	fieldClient
	fieldForwarded
	fieldStatus
	fieldBytes
	fieldTime
	fieldTimeOfDay // accompanies a time field that contains only the date
	fieldLine      // a line that a log collector has wrapped
	fieldCount
)

type fieldName struct {
	field field
	rank  int // a lower rank takes precedence
}

// fieldNames maps the JSON keys and W3C column names that servers and CDNs use to fields. Names are
// in lower case without punctuation, in order of precedence.
var fieldNames = func() map[string]fieldName {
	known := map[string]fieldName{}
	for f, names := range [fieldCount]string{
		fieldTarget: "proxypath requesturi clientrequesturi urloriginal requesturl request requestline uri url httpurl urlfull csuri " +
			"requestpath urlpath clientrequestpath csuristem path",
		fieldRelativePath: "reqpath",
		fieldQuery:        "querystring urlquery csuriquery clientrequestquery requestquery querystr args query",
		fieldHost:         "proxyhost xhostheader clientrequesthost requesthost reqhost httphost urldomain cshost vhost host servername",
		fieldAgent:        "httpuseragent useragent useragentoriginal clientrequestuseragent requestuseragent csuseragent ua agent",
		fieldReferrer:     "httpreferer httpreferrer referer referrer clientrequestreferer requestreferer csreferer csreferrer",
		fieldClient:       "clientip clienthost cliip cip remoteaddr remoteip remoteaddress sourceip clientaddr remote ip",
		fieldForwarded:    "httpxforwardedfor xforwardedfor requestxforwardedfor csxforwardedfor",
		fieldStatus:       "proxystatuscode edgeresponsestatus downstreamstatus responsestatus responsestatuscode scstatus statuscode httpstatus status responsecode code",
		fieldBytes:        "bodybytessent edgeresponsebytes downstreamcontentsize responsebodysize responsesize scbytes bytessent totalbytes size bytes",
		fieldTime:         "timeiso8601 timelocal edgestarttimestamp startutc starttime reqtimesec timestamp ts datetime date time msec",
		fieldLine:         "log message",
	} {
		for rank, name := range strings.Fields(names) {
			known[name] = fieldName{field: field(f), rank: rank}
		}
	}
	return known
}()

// namedFields holds the best value found so far for each field, and its name's rank.
type namedFields struct {
	values [fieldCount]string
	ranks  [fieldCount]int
}

// setIfPreferred stores value if it is valid for its field and no name of higher precedence has set
// that field.
func (n *namedFields) setIfPreferred(name fieldName, value string) {
	switch name.field {
	case fieldUnused:
		return
	case fieldRelativePath:
		name.field, value = fieldTarget, "/"+strings.TrimPrefix(value, "/")
	case fieldTarget:
		if !isTarget(value) {
			value = extractTarget(value) // it may be a whole request line
		}
		if !isTarget(value) {
			return
		}
	case fieldHost:
		// Log collectors also use "host" for a machine name or the client IP.
		if name == fieldNames["host"] && (!strings.ContainsAny(value, ".:") || isIPAddressWithoutPort(value)) {
			return
		}
	case fieldStatus:
		if _, isStatus := parseStatus(value); !isStatus {
			return
		}
	case fieldTime:
		if len(value) >= len("15:04:05") && value[2] == ':' {
			name.field = fieldTimeOfDay
		} else if len(value) < len("2006-01-02") { // a duration
			return
		}
	default:
	}
	current := n.values[name.field]
	if value != "" && (current == "" || current == "-" || value != "-" && name.rank < n.ranks[name.field]) {
		n.values[name.field], n.ranks[name.field] = value, name.rank
	}
}

func isIPAddressWithoutPort(s string) bool {
	if isLetter(s[0]) && !strings.Contains(s, ":") {
		return false
	}
	_, err := netip.ParseAddr(s)
	return err == nil
}

func (n *namedFields) populateRequest(r *request) {
	v := &n.values
	r.target = joinQuery(v[fieldTarget], v[fieldQuery])
	r.host, r.userAgent, r.referrer = v[fieldHost], v[fieldAgent], v[fieldReferrer]
	r.clientIP, r.forwardedFor, r.time = v[fieldClient], v[fieldForwarded], v[fieldTime]
	r.status, _ = parseStatus(v[fieldStatus])
	r.bytes, _ = parseCount(v[fieldBytes])
	if len(r.time) == len("2006-01-02") && v[fieldTimeOfDay] != "" {
		r.time += " " + v[fieldTimeOfDay]
	}
}

// appendNormalizedKey appends the letters and digits of key to dst, in lower case.
func appendNormalizedKey(dst []byte, key string) []byte {
	for i := range len(key) {
		switch c := key[i]; {
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9':
			dst = append(dst, c)
		case 'A' <= c && c <= 'Z':
			dst = append(dst, c-'A'+'a')
		}
	}
	return dst
}
