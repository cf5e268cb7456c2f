package serverconfig

import (
	"fmt"

	"robotsmith/core/robots"
	"robotsmith/core/textformat"
)

var apache = &Server{
	Key:      "apache",
	Name:     "Apache",
	FileName: "robotsmith-htaccess.txt",
	installSteps: []Step{
		{Text: "Keep a copy of the .htaccess file in your site's top folder. Then paste the rules at the very top of it, above WordPress's block if there is one."},
		{Text: "If you run the server, they can go at the top of the site's virtual host instead. They must if your own rewrite rules are in a Directory block, which those in .htaccess would replace."},
	},
	verifySteps: []Step{
		{Text: ".htaccess is live as soon as it is saved, so open your site straight away. If it shows an error, put the copy back."},
		{Text: "For a virtual host, test the configuration, and reload only if it passes:", Code: "apachectl configtest && apachectl graceful"},
	},
	undoSteps: []Step{{Text: "Delete everything from the first line that names Robotsmith down to \"END Robotsmith\"."}},
	notes: []string{
		"The rules need mod_rewrite, and do nothing without it. In .htaccess they do not reach a folder whose own .htaccess has rewrite rules.",
	},
	write: writeApache,
}

// A line of .htaccess is limited to 8,192 bytes.
var apacheRegexpLimits = regexpLimits{syntax: robots.PCRE, maxLength: 8000}

// maxHtaccessRules is the rule count above which parsing .htaccess costs about a millisecond per
// request.
const maxHtaccessRules = 250

// writeApache exits a rule set with the S flag, which skips a number of rules. L or END would also
// skip the site's own rules, which follow.
func writeApache(p *plan) (configBody, error) {
	userAgentPattern, robotsTxt, err := p.buildCommonPatterns(apacheRegexpLimits)
	if err != nil {
		return configBody{}, err
	}
	var sets configBuilder
	setRules := 0
	for _, set := range p.sets {
		count, err := writeApacheSet(&sets, p, set)
		if err != nil {
			return configBody{}, err
		}
		setRules += count
	}

	var out configBuilder
	out.addLine("# BEGIN Robotsmith")
	out.addLine("<IfModule mod_rewrite.c>")
	out.addLine("RewriteEngine On")
	out.addLine("# The first crawler that the request names. Being in this list refuses nobody.")
	// NV omits "Vary: User-Agent" from responses, where it would prevent caching.
	out.addLine(`RewriteCond %%{HTTP_USER_AGENT} "%s" [NC,NV]`, userAgentPattern)
	out.addLine("RewriteRule ^ - [E=ROBOTSMITH_NAME:%%1]")
	out.addLine("# The path and query, as they were sent.")
	out.addLine(`RewriteCond %%{THE_REQUEST} "^\S+\s+(?:[A-Za-z]+://[^/\s]*)?(\S*)"`)
	out.addLine("RewriteRule ^ - [E=ROBOTSMITH_URL:%%1]")
	if setRules > 0 {
		out.addLine("# Everyone else, /robots.txt and error pages skip the rest.")
		out.addLine(`RewriteCond %%{ENV:ROBOTSMITH_NAME} "^$" [OR]`)
		out.addLine(`RewriteCond %%{ENV:ROBOTSMITH_URL} "^%s" [OR]`, robotsTxt)
		out.addLine(`RewriteCond %%{ENV:REDIRECT_STATUS} "^[45]"`)
		out.addLine("RewriteRule ^ - [S=%d]", setRules)
	}
	out.addLine("%s</IfModule>", sets.String())
	out.addLine("# END Robotsmith")

	body := configBody{text: out.String()}
	if size := p.countRules(); size > maxHtaccessRules {
		body.warnings = []string{fmt.Sprintf("Apache reads .htaccess again for every request, so there these %s rules would slow the site for people too. "+
			"Put them in the virtual host, or choose fewer crawlers.", textformat.FormatNumber(size))}
	}
	return body, nil
}

// writeApacheSet returns how many RewriteRule lines it wrote.
func writeApacheSet(out *configBuilder, p *plan, set *ruleSet) (int, error) {
	runs := groupByDecision(set.rules)
	out.addLine("\n# The rules for these crawlers, the strongest first. Other crawlers skip them.")
	out.addLine(`RewriteCond %%{ENV:ROBOTSMITH_NAME} "!%s" [NC]`, set.buildNamesPattern())
	out.addLine("RewriteRule ^ - [S=%d]", len(runs))
	for i, run := range runs {
		for j, r := range run {
			expressions, err := p.buildRegexps(r, apacheRegexpLimits)
			if err != nil {
				return 0, err
			}
			out.addLine("# %s", p.describeRule(r))
			for k, expression := range expressions {
				flags := " [OR]"
				if j == len(run)-1 && k == len(expressions)-1 {
					flags = ""
				}
				out.addLine(`RewriteCond %%{ENV:ROBOTSMITH_URL} "^%s"%s`, expression, flags)
			}
		}
		if run[0].Allowed {
			out.addLine("RewriteRule ^ - [S=%d]", len(runs)-i-1)
		} else {
			out.addLine("RewriteRule ^ - [F]")
		}
	}
	return len(runs) + 1, nil
}

func groupByDecision(rules []robots.RankedRule) [][]robots.RankedRule {
	var runs [][]robots.RankedRule
	for i, r := range rules {
		if i == 0 || r.Allowed != rules[i-1].Allowed {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], r)
	}
	return runs
}
