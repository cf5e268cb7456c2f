package report

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"robotsmith/core/crawler"
	"robotsmith/core/explain"
	"robotsmith/core/policy"
	"robotsmith/core/sanitize"
	"robotsmith/core/textformat"
	"robotsmith/internal/version"
)

// Record identifies what is being approved.
type Record struct {
	Site string `json:"site"` // "" if it is not known
	// IsSiteInferred is set if Site comes from the Sitemap lines rather than from the user.
	IsSiteInferred bool   `json:"site_from_sitemap"`
	Client         string `json:"client"`
	Author         string `json:"author"`
	Comment        string `json:"comment"` // a line for each paragraph

	Owner        string `json:"owner"`
	ReviewDate   string `json:"review_date"`
	Prepared     string `json:"prepared"`
	SHA256       string `json:"sha256"`
	LineCount    int    `json:"lines"`
	ByteCount    int    `json:"bytes"`
	RegistryDate string `json:"crawler_list_date"`
	Program      string `json:"program"`
}

// FormatTitle returns the review's title.
func (r Record) FormatTitle() string {
	if r.Site == "" {
		return "Review of a robots.txt draft"
	}
	return "Review of the robots.txt draft for " + r.Site
}

// FormatApproval returns the sentence that is signed.
func (r Record) FormatApproval() string {
	if r.Site == "" {
		return "I approve publishing the draft that has this SHA-256."
	}
	return "I approve publishing, on " + r.Site + ", the draft that has this SHA-256."
}

// SplitComment returns the paragraphs of Comment.
func (r Record) SplitComment() []string {
	return strings.FieldsFunc(r.Comment, isLineEnd)
}

// FormatSize returns "12 lines, 340 B".
func (r Record) FormatSize() string {
	return textformat.FormatCount(r.LineCount, "line") + ", " + humanize.IBytes(uint64(r.ByteCount))
}

// maxCommentLength is how many characters of a comment are printed.
const maxCommentLength = 5000

func (d *Document) addRecord(r Options) {
	text := r.Draft.Text()
	owner, reviewDate := policy.ReadHeader(r.Draft)
	d.Record = Record{
		Site:           sanitizeLine(r.resolveSite(), explain.MaxLineLength),
		IsSiteInferred: r.Site != r.resolveSite(),
		Client:         sanitizeLine(r.Client, explain.MaxLineLength),
		Author:         sanitizeLine(r.Author, explain.MaxLineLength),
		Comment:        sanitizeParagraphs(sanitize.Truncate(r.Comment, maxCommentLength)),
		Owner:          sanitize.FormatExcerpt(owner, explain.MaxLineLength),
		ReviewDate:     sanitize.FormatExcerpt(reviewDate, explain.MaxNameLength),
		Prepared:       r.Now.Format(time.DateOnly),
		SHA256:         fmt.Sprintf("%x", sha256.Sum256([]byte(text))),
		LineCount:      r.Draft.LineCount(),
		ByteCount:      len(text),
		RegistryDate:   crawler.RegistryDate().Format(time.DateOnly),
		Program:        "Robotsmith " + version.Number,
	}
	if utf8.RuneCountInString(r.Comment) > maxCommentLength {
		d.Omissions = append(d.Omissions, "The end of the comment, past "+textformat.FormatCount(maxCommentLength, "character")+".")
	}
	if !r.getStoredDraft().IsReadable() {
		d.Warnings = append(d.Warnings, "The draft is stored as UTF-16, which crawlers cannot read: published as it is, none of its lines would apply. "+
			"The tables of access and the SHA-256 are those of the draft once it is saved as UTF-8.")
	}
}

// sanitizeLine collapses whitespace in input, escapes it, and truncates it to limit characters.
func sanitizeLine(input string, limit int) string {
	return sanitize.FormatExcerpt(strings.Join(strings.Fields(input), " "), limit)
}

// sanitizeParagraphs is sanitizeLine for each line of typed text that is not blank.
func sanitizeParagraphs(input string) string {
	var lines []string
	for line := range strings.FieldsFuncSeq(input, isLineEnd) {
		if sanitized := sanitizeLine(line, maxCommentLength); sanitized != "" {
			lines = append(lines, sanitized)
		}
	}
	return strings.Join(lines, "\n")
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }
