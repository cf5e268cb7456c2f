#!/bin/sh
# Usage: with-wine.sh COMMAND...
# Runs COMMAND so that wine uses the project's own prefix, which is made if need
# be. Afterwards it ends that prefix's programs, and no others.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)

# The dot keeps Go's ./... out of it.
export WINEPREFIX="$project/bin/.wine"
export WINEDEBUG="${WINEDEBUG:--all}"
# Without these, Wine would fetch Mono and Gecko, and add to the desktop's menus.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe='
# Wine reads file names in the locale's encoding.
export LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY

mkdir -p "$WINEPREFIX"
trap 'wineserver -k || true' EXIT
trap 'exit 1' HUP INT TERM

# The library comes last, so a prefix that lacks it is unfinished.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
source=$project/scripts/bcryptprimitives.c
if ! cmp -s "$source" "$WINEPREFIX/made-from.c"; then
	echo "Making a Wine prefix in bin/.wine"
	# With this HOME, Wine does not link its Documents and Desktop to the user's.
	HOME=$WINEPREFIX wine wineboot --init
	wine winecfg -v win10
	wineserver -w
	x86_64-w64-mingw32-gcc -shared -o "$library" "$source" -ladvapi32
	cp "$source" "$WINEPREFIX/made-from.c"
fi

# Wine's services are started here, and kept. Started by a test, they would hold
# its output open, and go test would wait for them.
wineserver -p || true # a killed run may have left one
wine wineboot </dev/null >/dev/null 2>&1
"$@"
