package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"robotsmith/core/serverconfig"
)

const siteWideBlockFile = "\uFEFFUser-agent: *\r\nDisallow: /\r\n"

func TestEnforcePrintsRulesForEachServer(t *testing.T) {
	t.Parallel()
	for _, key := range serverconfig.ListKeys() {
		o := runCLI(siteWideBlockFile, "enforce", "-", "--for", key)
		o.assertExitCode(t, exitSuccess).assertStdout(t, fmt.Sprintf("%x", sha256.Sum256([]byte(siteWideBlockFile))))
		if !strings.HasPrefix(o.stdout, "# Robotsmith") || !strings.Contains(o.stderr, "protect nothing") {
			t.Errorf("%s: actual %+v", key, o)
		}
	}
	runCLI("", "enforce", "-", "--for", "nginx").assertExitCode(t, exitSuccess).assertStdout(t, "refuse nobody", "$robotsmith_refuse {")
}

func TestEnforceAcceptsTokensAndPurposes(t *testing.T) {
	t.Parallel()
	o := runCLI(siteWideBlockFile, "enforce", "-", "--for", "nginx", "--agent", "AI-Training", "--agent", "ahrefsbot")
	for token, expected := range map[string]bool{"GPTBot": true, "AhrefsBot": true, "OAI-SearchBot": false, "Google-Extended": false, "Googlebot": false} {
		if strings.Contains(o.stdout, "^"+token+"$") != expected {
			t.Errorf("%s should be refused: %v", token, expected)
		}
	}
	for _, agent := range []string{"Googlebot", "search"} {
		args := []string{"enforce", "-", "--for", "caddy", "--agent", agent}
		unconfirmed := runCLI(siteWideBlockFile, args...)
		unconfirmed.assertExitCode(t, exitError).assertStderr(t, "Googlebot", "--confirm-search")
		if unconfirmed.stdout != "" {
			t.Errorf("%s: rules were printed", agent)
		}
		runCLI(siteWideBlockFile, append(args, "--confirm-search")...).assertExitCode(t, exitSuccess).assertStdout(t, "Googlebot")
	}
}

func TestEnforceRejectsInvalidFlags(t *testing.T) {
	t.Parallel()
	for expected, flags := range map[string][]string{
		"--for is missing":         {},
		"use apache, nginx":        {"--for", "iis"},
		"name is empty":            {"--for", "nginx", "--agent", ""},
		"Did you mean ai-training": {"--for", "nginx", "--agent", "training"},
		"only a switch":            {"--for", "nginx", "--agent", "Google-Extended"},
		"people are never refused": {"--for", "nginx", "--agent", "*"},
	} {
		t.Run(expected, func(t *testing.T) {
			runCLI(siteWideBlockFile, append([]string{"enforce", "-"}, flags...)...).assertExitCode(t, exitError).assertStderr(t, expected)
		})
	}
	file := writeTempFile(t, "robots.txt", siteWideBlockFile)
	runCLI("", "enforce", file, "--for", "nginx", "--output", file).assertExitCode(t, exitError).assertStderr(t, "is an input")
	assertFileContent(t, file, siteWideBlockFile)
}
