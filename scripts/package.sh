#!/bin/sh
# Usage: package.sh FYNE TARGET...
# Builds each target (linux, windows or cli) into dist/, with the fyne tool FYNE.
set -eu

fyne=$1
shift
version=$(sed -n 's/^ *Version = "\(.*\)"/\1/p' FyneApp.toml)
dist=$PWD/dist
mkdir -p "$dist"

# fyne package rewrites FyneApp.toml and adds files, so it works on a copy.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp -R FyneApp.toml go.mod go.sum main.go assets core gui internal "$stage"

build() { go build -trimpath -ldflags '-s -w' -o "$@"; }

for target; do
	case $target in
	linux)
		build "$stage/robotsmith" .
		(cd "$stage" && "$fyne" package --os linux --executable robotsmith)
		mv "$stage/Robotsmith.tar.xz" "$dist/robotsmith-$version-linux-$(go env GOARCH).tar.xz"
		;;
	windows)
		(cd "$stage" && CGO_ENABLED=1 GOARCH=amd64 CC=x86_64-w64-mingw32-gcc "$fyne" package --os windows --release)
		(
			export CGO_ENABLED=0 GOOS=windows GOARCH=amd64
			build "$stage/robotsmith-cli.exe" ./cmd/robotsmith-cli
		)
		sed "s/@VERSION@/$version/; s/\$/$(printf '\r')/" scripts/windows-readme.txt >"$stage/README.txt"
		(cd "$stage" && zip -q windows.zip Robotsmith.exe robotsmith-cli.exe README.txt)
		mv "$stage/windows.zip" "$dist/robotsmith-$version-windows-amd64.zip"
		;;
	cli)
		for platform in linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64; do
			(
				export CGO_ENABLED=0 GOOS="${platform%-*}" GOARCH="${platform#*-}"
				build "$dist/robotsmith-cli-$version-$platform$(go env GOEXE)" ./cmd/robotsmith-cli
			)
		done
		;;
	esac
done
ls -lh "$dist"
