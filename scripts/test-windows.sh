#!/bin/sh
# Usage: with-wine.sh test-windows.sh ARGUMENT...
# Builds tests for Windows and runs them under Wine. The arguments are go test's.
set -eu

# Wine 8 lacks the call by which os.RemoveAll deletes, so no test could clear away
# its temporary folder. Go has a switch for the older call. A file that is laid
# over package testing sets it, which leaves the code under test as it is shipped.
cat >"$WINEPREFIX/older-delete.go" <<'END'
package testing

import "internal/syscall/windows"

func init() { windows.TestDeleteatFallback = true }
END
printf '{"Replace": {"%s": "%s"}}\n' "$(go env GOROOT)/src/testing/wine_windows.go" "$WINEPREFIX/older-delete.go" >"$WINEPREFIX/overlay.json"

# Wine's drive Z: is the root folder.
export ROBOTSMITH_TESTDATA="${ROBOTSMITH_TESTDATA:+Z:$ROBOTSMITH_TESTDATA}"
runner=$(cd "$(dirname "$0")" && pwd)/run-under-wine.sh
GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go test -overlay "$WINEPREFIX/overlay.json" -exec "sh '$runner'" "$@"
