package sanitize

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
)

// JSONOptions are the options of all JSON output. A robots.txt may hold invalid UTF-8,
// which is replaced instead of rejected. Scripts rely on sorted map keys, and on null for
// a nil slice or map.
var JSONOptions = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.EscapeForJS(true),
	json.Deterministic(true),
	json.FormatNilSliceAsNull(true),
	json.FormatNilMapAsNull(true),
)
