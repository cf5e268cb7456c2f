package serverconfig

import "robotsmith/core/robots"

var caddy = &Server{
	Key:      "caddy",
	Name:     "Caddy",
	FileName: "robotsmith.caddy",
	installSteps: []Step{
		{Text: "Save the rules as /etc/caddy/robotsmith.caddy, and add this line to your site's block, outside any handle or route:", Code: "import /etc/caddy/robotsmith.caddy"},
	},
	verifySteps: []Step{{
		Text: "Test the configuration, and reload only if it passes:",
		Code: "caddy validate --config /etc/caddy/Caddyfile && caddy reload --config /etc/caddy/Caddyfile",
	}},
	undoSteps: []Step{{Text: "Remove that line. Then test and reload again."}},
	write:     writeCaddy,
}

// Caddy has no length limit of its own. This one is well below the limits of Go's regexp package.
var caddyRegexpLimits = regexpLimits{syntax: robots.RE2, maxLength: 16000}

func writeCaddy(p *plan) (configBody, error) {
	userAgentPattern, robotsTxt, err := p.buildCommonPatterns(caddyRegexpLimits)
	if err != nil {
		return configBody{}, err
	}
	var out configBuilder
	out.addLine("# The first crawler that the request names. Being in this list refuses nobody.")
	out.addLine("map {http.request.header.User-Agent} {robotsmith_name} {")
	out.addLine("\t`~(?i)%s` \"${1}\"", userAgentPattern)
	out.addLine("}\n")

	out.addLine("# The set of rules that it follows.")
	out.addLine("map {robotsmith_name} {robotsmith_set} {")
	for i, set := range p.sets {
		out.addLine("\t`~(?i)%s` set%d", set.buildNamesPattern(), i+1)
	}
	out.addLine("\tdefault none")
	out.addLine("}\n")

	out.addLine("# The path and query, as they were sent.")
	out.addLine("map {http.request.orig_uri} {robotsmith_url} {")
	out.addLine("\t`~^(?:[A-Za-z]+://[^/]*)?(.*)` \"${1}\"")
	out.addLine("}\n")

	out.addLine("# The first match decides, so the strongest rule comes first.")
	out.addLine("map {robotsmith_set}:{robotsmith_url} {robotsmith_verdict} {")
	out.addLine("\t# Everyone else, and /robots.txt")
	out.addLine("\t`~^none:` allow")
	out.addLine("\t`~^set[0-9]+:%s` allow", robotsTxt)
	for i, set := range p.sets {
		if err := writeCaddySet(&out, p, set, i+1); err != nil {
			return configBody{}, err
		}
	}
	out.addLine("\tdefault allow")
	out.addLine("}\n")

	out.addLine("# Caddy runs redir before rewrite, handle and route, and respond only after them.")
	out.addLine("# redir takes status 403 only from a placeholder.")
	out.addLine("vars robotsmith_status 403")
	out.addLine("@robotsmith_refused vars {robotsmith_verdict} refuse")
	out.addLine(`redir @robotsmith_refused "" {http.vars.robotsmith_status}`)
	return configBody{text: out.String()}, nil
}

func writeCaddySet(out *configBuilder, p *plan, set *ruleSet, number int) error {
	written := map[string]bool{} // Caddy rejects a map with a duplicate key
	for _, r := range set.rules {
		expressions, err := p.buildRegexps(r, caddyRegexpLimits)
		if err != nil {
			return err
		}
		decision := "refuse"
		if r.Allowed {
			decision = "allow"
		}
		out.addLine("\t# %s", p.describeRule(r))
		for _, expression := range expressions {
			if !written[expression] {
				out.addLine("\t`~^set%d:%s` %s", number, expression, decision)
			}
			written[expression] = true
		}
	}
	return nil
}
