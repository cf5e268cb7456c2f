// Package version provides both programs with the version in FyneApp.toml.
//
// Go cannot embed a file from a parent directory, and go install runs no build step. So change the
// version in FyneApp.toml and run "go generate ./..."; a test fails until that is done.
package version

//go:generate go test -run TestNumber -update
