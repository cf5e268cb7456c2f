#!/bin/sh
# Installs the system packages that are missing for the given jobs: build, test,
# servers, package, windows or wine. Without apt, it only names what is needed.
set -eu

# One of its two threading models is enough.
mingw=gcc-mingw-w64-x86-64-win32

# debian JOB prints the job's Debian packages.
debian() {
	case $1 in
	build) echo gcc libc6-dev pkg-config libgtk-3-dev libgl-dev libgl1-mesa-dri libxcursor-dev libxi-dev libxinerama-dev libxrandr-dev libxxf86vm-dev ;;
	test) echo xvfb xauth xdotool openbox xclip ;;
	servers)
		has_server nginx || echo nginx-light
		has_server apache2 || echo apache2-bin
		has_server caddy || echo caddy
		;;
	package) echo xz-utils ;;
	windows) echo $mingw zip ;;
	wine) echo $mingw wine wine64 ;;
	esac
}

has() { command -v "$1" >/dev/null 2>&1; }
has_server() { has "$1" || [ -x "/usr/sbin/$1" ]; }

# lacking JOB prints what the job lacks, by names that hold on any system.
lacking() {
	case $1/$(uname -s) in
	build/Linux | build/*BSD)
		has cc || echo "a C compiler"
		has pkg-config || echo pkg-config
		for library in gtk+-3.0 gl xcursor xi xinerama xrandr xxf86vm; do
			pkg-config --exists "$library" 2>/dev/null || echo "the development files of $library"
		done
		;;
	build/*) has cc || has gcc || echo "a C compiler (macOS: xcode-select --install; Windows: MSYS2's mingw-w64 gcc)" ;;
	test/Linux) for tool in Xvfb xdotool openbox xclip; do has $tool || echo $tool; done ;;
	servers/*) for server in nginx apache2 caddy; do has_server $server || echo "$server, as Debian packages it"; done ;;
	package/*) has xz || echo xz ;;
	windows/*) for tool in x86_64-w64-mingw32-gcc zip; do has $tool || echo $tool; done ;;
	wine/*) for tool in x86_64-w64-mingw32-gcc wine wineserver; do has $tool || echo $tool; done ;;
	esac
}

if ! has go; then
	echo "Robotsmith needs Go: see https://go.dev/doc/install" >&2
	exit 1
fi

if ! has apt-get || ! has dpkg-query; then
	needed=$(for job; do lacking "$job"; done)
	[ -n "$needed" ] || exit 0
	echo "Install these with your system's package manager, then try again:" >&2
	echo "$needed" | sed 's/^/  /' >&2
	exit 1
fi

missing=
for job; do
	for package in $(debian "$job"); do
		dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
	done
done
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
	if ! has sudo; then
		echo "As root, run: apt-get install$missing" >&2
		exit 1
	fi
	sudo=sudo
fi
echo "Installing with apt-get${sudo:+, through sudo}:$missing"

# Debian starts a web server when it is installed, and at every boot. These are
# only for tests. A server that was here before is not among them.
services=
case $missing in *nginx*) services=nginx ;; esac
case $missing in *caddy*) services="$services caddy" ;; esac
policy=/usr/sbin/policy-rc.d
if [ -n "$services" ] && [ ! -e $policy ]; then
	trap '$sudo rm -f $policy' EXIT
	trap 'exit 1' HUP INT TERM
	printf '#!/bin/sh\nexit 101\n' | $sudo tee $policy >/dev/null
	$sudo chmod 755 $policy
fi

# One unreachable source fails the update, though the others may be enough.
$sudo apt-get update -q || true
# shellcheck disable=SC2086 # the list is meant to be split
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $missing
if [ -d /run/systemd/system ]; then
	for service in $services; do $sudo systemctl disable --now "$service"; done
fi
