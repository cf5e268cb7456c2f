#!/bin/sh
# Usage: run-under-wine.sh PROGRAM ARGUMENT...
# Wine kills a program that is slow to end, as one may be on a busy machine, and
# its exit code is then lost. Only in that case is it run again.
killed=137
for _ in 1 2; do
	wine "$@"
	status=$?
	[ $status = $killed ] || exit $status
	echo "Wine killed $1, so it is run again." >&2
done
exec wine "$@"
