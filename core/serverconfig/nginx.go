package serverconfig

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"robotsmith/core/robots"
)

var nginx = &Server{
	Key:      "nginx",
	Name:     "nginx",
	FileName: "robotsmith.conf",
	installSteps: []Step{
		{Text: "Save the rules as /etc/nginx/robotsmith.conf, and add this line to the http block:", Code: "include /etc/nginx/robotsmith.conf;"},
		{Text: "Add this line to your site's server block, outside any location:", Code: "if ($robotsmith_refuse) { return 403; }"},
	},
	verifySteps: []Step{{Text: "Test the configuration, and reload only if it passes:", Code: "nginx -t && nginx -s reload"}},
	undoSteps:   []Step{{Text: "Remove both lines. Then test and reload again."}},
	notes: []string{
		"All the sites of one nginx share its variables, so each site's rules need a name of their own. If two files have the same name, nginx -t reports a duplicate log_format.",
	},
	write: writeNginx,
}

// An nginx configuration token is limited to its buffer size of 4,096 bytes.
var nginxRegexpLimits = regexpLimits{syntax: robots.PCRE, maxLength: 4000}

// writeNginx uses only regular expressions as keys: a map tries those in order,
// whereas its plain keys ignore case and need a hash of the right size.
func writeNginx(p *plan) (configBody, error) {
	userAgentPattern, robotsTxt, err := p.buildCommonPatterns(nginxRegexpLimits)
	if err != nil {
		return configBody{}, err
	}
	var out configBuilder
	out.addLine("# Unused. It makes nginx -t fail if another site's rules have the same name and would replace these.")
	out.addLine(`log_format robotsmith_rules%s "";`+"\n", strings.ToLower(p.suffix))
	out.addLine("# The first crawler that the request names. Being in this list refuses nobody.")
	out.addLine("map $http_user_agent $robotsmith_name%s {", p.suffix)
	out.addLine(`    "~*%s" $1;`, userAgentPattern)
	out.addLine("}\n")

	out.addLine("# The set of rules that it follows. To let a crawler in, delete its line.")
	out.addLine("map $robotsmith_name%[1]s $robotsmith_set%[1]s {", p.suffix)
	out.addLine("    default 0;")
	for i, set := range p.sets {
		for _, name := range set.listHeaderNames() {
			out.addLine(`    "~*^%s$" %d;`, regexp.QuoteMeta(name), i+1)
		}
	}
	out.addLine("}\n")

	out.addLine("# The first match decides, so the strongest rule comes first. 1 refuses.")
	out.addLine(`map "$robotsmith_set%[1]s:$request_uri" $robotsmith_refuse%[1]s {`, p.suffix)
	out.addLine("    default 0;")
	out.addLine(`    "~^0:" 0; # everyone else`)
	out.addLine(`    "~^[0-9]+:%s" 0; # /robots.txt`, robotsTxt)
	for i, set := range p.sets {
		for _, r := range set.rules {
			expressions, err := p.buildRegexps(r, nginxRegexpLimits)
			if err != nil {
				return configBody{}, err
			}
			denyFlag := 1
			if r.Allowed {
				denyFlag = 0
			}
			out.addLine("    # Set %d: %s", i+1, p.describeRule(r))
			for _, expression := range expressions {
				out.addLine(`    "~^%d:%s" %d;`, i+1, expression, denyFlag)
			}
		}
	}
	out.addLine("}")
	return configBody{text: out.String()}, nil
}

// maxNameLength keeps a variable's name within nginx's default variables_hash_bucket_size.
const maxNameLength = 24

var (
	validNamePattern       = regexp.MustCompile(fmt.Sprintf(`^\w{0,%d}$`, maxNameLength))
	nonAlphanumericPattern = regexp.MustCompile(`[^a-z0-9]`)
)

// DeriveNameFromHost returns an Options.Name that is unique to host.
func DeriveNameFromHost(host string) string {
	name := nonAlphanumericPattern.ReplaceAllString(host, "_")
	if len(name) <= maxNameLength && name == strings.ReplaceAll(host, ".", "_") && !strings.Contains(host, "_") {
		return name
	}
	hash := fmt.Sprintf("_%.3x", sha256.Sum256([]byte(host)))
	return name[:min(len(name), maxNameLength-len(hash))] + hash
}

// addNameSuffix puts suffix into the file and variable names of nginx's steps.
func addNameSuffix(steps []Step, suffix string) []Step {
	replacer := strings.NewReplacer("robotsmith.conf", "robotsmith"+suffix+".conf", "$robotsmith_refuse", "$robotsmith_refuse"+suffix)
	named := make([]Step, len(steps))
	for i, step := range steps {
		named[i] = Step{Text: replacer.Replace(step.Text), Code: replacer.Replace(step.Code)}
	}
	return named
}
