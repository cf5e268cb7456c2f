# make run      open the window; make run FILE=robots.txt opens a file
# make test     run every test, with the real window under Xvfb
# make test-servers  install nginx, Apache and Caddy, and test on them over loopback
# make test-windows  the two below
# make test-windows-core  run the core and command-line tests as Windows programs, under Wine
# make test-windows-app   build the Windows zip, and drive its programs under Wine and Xvfb
# make lint     run the pinned golangci-lint
# make race     run the tests whose names end in AtOnce under the race detector
# make bench    run the benchmarks on one core; BENCH=regexp picks some
# make bench-window  measure the whole app in a real window, under Xvfb; takes BENCH too
# make bench-servers  measure what server rules add to a request
# make package  build the Linux package and the command-line binaries into dist/
# make windows  cross-build the Windows app and command line into a zip in dist/
#
# Tests and benchmarks on real files need ROBOTSMITH_TESTDATA, and skip without it.
# With CI=true they fail instead.

LINT_VERSION := v2.16.0
FYNE_VERSION := v1.7.4
LINT := $(CURDIR)/bin/$(LINT_VERSION)/golangci-lint
FYNE := $(CURDIR)/bin/$(FYNE_VERSION)/fyne
BENCH ?= .
SERVER_TESTS = $(sort $(dir $(shell grep -rl --include '*_test.go' OnRealServers ./cmd ./core ./internal)))
WINDOWS_TESTS ?= ./cmd/... ./core/... ./internal/... ./gui/job ./gui/session/... ./gui/widgets/editor/document

.PHONY: run test test-servers test-windows test-windows-core test-windows-app lint race bench bench-window bench-servers package windows clean

run:
	@sh scripts/system-packages.sh build
	@echo "Starting Robotsmith. The first build takes a few minutes."
	go run . $(if $(FILE),"$(FILE)")

test:
	@sh scripts/system-packages.sh build test
	go test -timeout 30m ./...

test-servers:
	@sh scripts/system-packages.sh servers
	go test -tags servers -count 1 -timeout 30m -run 'OnRealServers$$' $(SERVER_TESTS)

# One after the other even with -j, since they share a Wine prefix.
test-windows: test-windows-core
	$(MAKE) test-windows-app

test-windows-core:
	@sh scripts/system-packages.sh wine
	sh scripts/with-wine.sh sh scripts/test-windows.sh -short -timeout 30m $(WINDOWS_TESTS)

test-windows-app: windows
	@sh scripts/system-packages.sh build test wine
	sh scripts/with-wine.sh go test -tags wine -count 1 -timeout 30m -run 'UnderWine$$' .

lint: bin/$(LINT_VERSION)/golangci-lint
	@sh scripts/system-packages.sh build
	"$(LINT)" run ./...

race:
	@sh scripts/system-packages.sh build
	go test -race -timeout 30m -run 'AtOnce$$' ./...

bench:
	@sh scripts/system-packages.sh build
	go test -p 1 -cpu 1 -run '^$$' -bench '$(BENCH)' -benchmem -timeout 60m ./...

bench-window:
	@sh scripts/system-packages.sh build test
	xvfb-run -a -s '-screen 0 1280x720x24' go test -tags window -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 30m ./gui/internal/benchmark

bench-servers:
	@sh scripts/system-packages.sh servers
	go test -tags servers -run '^$$' -bench 'OnRealServers$$' -benchtime 3s -timeout 30m ./core/serverconfig

package: bin/$(FYNE_VERSION)/fyne
	@sh scripts/system-packages.sh build package
	sh scripts/package.sh "$(FYNE)" linux cli

windows: bin/$(FYNE_VERSION)/fyne
	@sh scripts/system-packages.sh windows
	sh scripts/package.sh "$(FYNE)" windows

clean:
	rm -rf bin dist

bin/$(LINT_VERSION)/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

bin/$(FYNE_VERSION)/fyne:
	GOBIN="$(CURDIR)/$(@D)" CGO_ENABLED=0 go install fyne.io/tools/cmd/fyne@$(FYNE_VERSION)
