package policy

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"robotsmith/core/crawler"
	"robotsmith/core/policy/internal/grouplines"
	"robotsmith/core/policy/internal/verify"
	"robotsmith/core/policy/marker"
	"robotsmith/core/robots"
)

// Recipe is a predefined, verified edit for a common task.
type Recipe struct {
	Title       string
	Description string
	Inputs      []Input
	// NamesCrawlers marks a recipe whose inputs name its crawlers. Any other recipe can be
	// restricted to one crawler.
	NamesCrawlers bool

	applyToAll     func(w *writer, inputValues []string) error
	applyToCrawler func(w *writer, c *crawler.Crawler, inputValues []string) error
}

// Input describes one parameter of a recipe.
type Input struct{ Label, Example string }

// Apply returns the recipe's edits, given one value for each of r.Inputs. A non-empty token
// restricts them to that crawler.
func (r Recipe) Apply(ctx context.Context, f *robots.File, inputValues []string, token string) (Result, error) {
	for i, input := range r.Inputs {
		if i >= len(inputValues) || len(splitInput(inputValues[i])) == 0 {
			return Result{}, &ValueError{Kind: MissingValue, Problem: "fill in “" + input.Label + "”"}
		}
	}
	if r.NamesCrawlers || strings.TrimSpace(token) == "" {
		return runWriter(ctx, f, func(w *writer) error { return r.applyToAll(w, inputValues) })
	}
	c, err := parseCrawler(token)
	if err != nil {
		return Result{}, err
	}
	return runWriter(ctx, f, func(w *writer) error { return r.applyToCrawler(w, c, inputValues) })
}

// Recipes lists the recipes.
var Recipes = []Recipe{
	{
		Title:          "Allow everything",
		Description:    "Lifts every block, private paths included. Rules that are switched off stay in the file as comments.",
		applyToAll:     func(w *writer, _ []string) error { return w.allowEverything() },
		applyToCrawler: func(w *writer, c *crawler.Crawler, _ []string) error { return w.allowEverythingForCrawler(c) },
	},
	{
		Title:          "Block everything",
		Description:    "Asks every crawler, search engines too, to fetch nothing. It suits a staging site, but only a password keeps one private.",
		applyToAll:     func(w *writer, _ []string) error { return w.applyPolicy(BlockAll.BuildPolicy()) },
		applyToCrawler: func(w *writer, c *crawler.Crawler, _ []string) error { return w.setAccess(c, Access{Mode: Block}) },
	},
	newPathRecipe(Recipe{
		Title:       "Block folders",
		Description: "Asks crawlers to stay out of these folders. Their pages can still be listed in search if others link to them.",
		Inputs:      []Input{{Label: "Folders", Example: "/drafts/, /internal/"}},
	}, func(rawValue []string) ([]string, error) { return normalizeAll(rawValue, normalizePathPrefix) }),
	{
		Title:         "Block one crawler",
		Description:   "Asks one crawler to fetch nothing. No other crawler's access changes.",
		Inputs:        []Input{{Label: "Crawler", Example: "AhrefsBot"}},
		NamesCrawlers: true,
		applyToAll: func(w *writer, inputValues []string) error {
			return w.applyPolicy(Policy{Crawlers: map[string]Access{inputValues[0]: {Mode: Block}}})
		},
	},
	{
		Title:         "One rule for several crawlers",
		Description:   "Blocks a path for these crawlers only. They keep every rule that they follow now.",
		Inputs:        []Input{{Label: "Crawlers", Example: "GPTBot, ClaudeBot"}, {Label: "Path", Example: "/articles/"}},
		NamesCrawlers: true,
		applyToAll: func(w *writer, inputValues []string) error {
			return w.applyPolicy(Policy{TargetTokens: splitInput(inputValues[0]), Private: Changes{Add: inputValues[1:2]}})
		},
	},
	newPathRecipe(Recipe{
		Title:       "Block a file type",
		Description: "Asks crawlers not to fetch files with this ending, with or without a query string. Capital letters count.",
		Inputs:      []Input{{Label: "File ending", Example: "pdf"}},
	}, buildExtensionPatterns),
	{
		Title:       "Allow a section but not its drafts",
		Description: "Opens a section to search engines and unnamed crawlers, and keeps a folder inside it private.",
		Inputs:      []Input{{Label: "Section", Example: "/blog/"}, {Label: "Its drafts", Example: "/blog/drafts/"}},
		applyToAll: func(w *writer, inputValues []string) error {
			return w.allowSection(nil, inputValues[0], inputValues[1])
		},
		applyToCrawler: func(w *writer, c *crawler.Crawler, inputValues []string) error {
			return w.allowSection(c, inputValues[0], inputValues[1])
		},
	},
	{
		Title:          "Home page only",
		Description:    "Leaves only the home page open, to search engines too. Crawlers that may fetch nothing stay that way.",
		applyToAll:     func(w *writer, _ []string) error { return w.allowHomePageOnly() },
		applyToCrawler: func(w *writer, c *crawler.Crawler, _ []string) error { return w.setAccess(c, Access{Mode: HomeOnly}) },
	},
}

// newPathRecipe completes r as a recipe that disallows the patterns built from its single input.
func newPathRecipe(r Recipe, buildPatterns func(rawValue []string) ([]string, error)) Recipe {
	block := func(w *writer, target []string, inputValue string) error {
		paths, err := buildPatterns(splitInput(inputValue))
		if err != nil {
			return err
		}
		return w.applyPolicy(Policy{TargetTokens: target, Private: Changes{Add: paths}})
	}
	r.applyToAll = func(w *writer, inputValues []string) error { return block(w, nil, inputValues[0]) }
	r.applyToCrawler = func(w *writer, c *crawler.Crawler, inputValues []string) error {
		return block(w, []string{c.Token}, inputValues[0])
	}
	return r
}

var (
	fileExtensionRegexp = regexp.MustCompile(`^/?\*?\.?([A-Za-z0-9][A-Za-z0-9.]*)\$?$`)
	separatorRegexp     = regexp.MustCompile(`[,\n]| +/`)
)

func buildExtensionPatterns(extensions []string) ([]string, error) {
	var paths []string
	for _, rawExtension := range extensions {
		extension := fileExtensionRegexp.FindStringSubmatch(rawExtension)
		if extension == nil {
			return nil, &ValueError{Kind: InvalidValue, Value: rawExtension, Problem: "is not a file ending, such as pdf"}
		}
		paths = append(paths, "/*."+extension[1]+"$", "/*."+extension[1]+"?")
	}
	return paths, nil
}

// splitInput splits an input that contains several values.
func splitInput(inputValue string) []string {
	marked := separatorRegexp.ReplaceAllStringFunc(inputValue, func(s string) string { return "\n" + strings.Trim(s, ", \n") })
	values := strings.Split(marked, "\n")
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	return filterNonEmpty(values...)
}

// normalizePathPrefix normalizes a path and appends a slash, since /pay would also match /payroll.
func normalizePathPrefix(rawValue string) (string, error) {
	path, err := normalizePath(rawValue)
	if err == nil && !strings.HasSuffix(path, "/") && !strings.ContainsAny(path, "*?$") {
		path += "/"
	}
	return path, err
}

func (w *writer) setAccess(c *crawler.Crawler, access Access) error {
	return w.applyPolicy(Policy{Crawlers: map[string]Access{c.Token: access}})
}

func (w *writer) allowHomePageOnly() error {
	p := Policy{Unlisted: HomeOnly, Crawlers: map[string]Access{}}
	for _, c := range excludePreferenceTokens(crawler.ListDistinguishable(w.file)) {
		if _, err := crawler.ParseName(c.Token); err != nil || !verify.IsActiveCrawler(c, w.file) {
			continue
		}
		p.Crawlers[c.Token] = Access{Mode: Block}
		if c.Select(w.file).Decide(robots.HomeURL).Allowed {
			p.Crawlers[c.Token] = Access{Mode: HomeOnly}
		}
	}
	return w.applyPolicy(p)
}

func (w *writer) allowEverything() error {
	p := Policy{Unlisted: Allow}
	for _, purpose := range crawler.Purposes {
		p.SetAccess(string(purpose), Access{Mode: Allow})
	}
	if w.file.IsBlank() {
		return nil
	}
	if err := w.applyPolicy(p); err != nil {
		return err
	}
	w.applyBatch(func(s *editBatch) {
		s.commentOutDisallows(slices.Concat(s.Groups(robots.Google), s.Groups(robots.RFC)))
	})
	return w.newVerifier().VerifyUnchanged(robots.Parse(""), w.file, crawler.ListDistinguishable(w.file))
}

func (w *writer) allowEverythingForCrawler(c *crawler.Crawler) error {
	if err := w.setAccess(c, Access{Mode: Allow}); err != nil {
		return err
	}
	return w.changeAccess(Policy{}, func() error {
		if c.Select(w.file).AccessScope() == robots.ScopeAll {
			return nil
		}
		target := []*crawler.Crawler{c}
		if err := w.separateCrawlers(target); err != nil {
			return err
		}
		separated := w.file
		w.applyBatch(func(s *editBatch) { s.commentOutDisallows(c.Select(s.File).Groups()) })
		if err := w.newVerifier().VerifyUnchanged(robots.Parse(""), w.file, target); err != nil {
			return err
		}
		return w.newVerifier().VerifyUnchanged(separated, w.file, verify.ListOtherCrawlers(target, separated))
	})
}

// commentOutDisallows comments out the Disallow rules in groups. In generated groups it deletes
// them.
func (s *editBatch) commentOutDisallows(groups []robots.Group) {
	for _, g := range groups {
		isGenerated := marker.FindHeading(s.File, g) != ""
		for _, r := range grouplines.ListRules(s.File, g) {
			switch {
			case r.Allow || r.Pattern == "":
			case isGenerated:
				s.removeRule(r.Line)
			default:
				s.CommentOut(r.Line)
			}
		}
	}
}

// allowSection allows a path prefix and disallows a drafts prefix inside it, for one crawler or, if
// that is nil, for search engines and unnamed crawlers.
func (w *writer) allowSection(target *crawler.Crawler, rawSection, rawDrafts string) error {
	paths, err := normalizeAll([]string{rawSection, rawDrafts}, normalizePathPrefix)
	if err != nil {
		return err
	}
	allowedPath, drafts := paths[0], paths[len(paths)-1]
	if !isStrictlyWithin(drafts, allowedPath) {
		return &ValueError{Kind: ConflictingValue, Value: drafts, Problem: "is not a folder inside " + allowedPath}
	}
	if err := w.allowPattern(allowedPath, target); err != nil {
		return err
	}
	p := Policy{Private: Changes{Add: []string{drafts}}}
	if target != nil {
		p.TargetTokens = []string{target.Token}
	}
	return w.applyPolicy(p)
}
