package platform

import (
	"html"
	"regexp"
	"unicode/utf8"
)

// textFilter is one step of what a platform's editor does to text before storing it.
type textFilter struct {
	Delete      *regexp.Regexp // matches are deleted until none is left
	EscapeHTML  *regexp.Regexp `toml:"escape_html"`
	RequireUTF8 bool           `toml:"require_utf8"` // any other text is stored as empty
}

// FilterText returns text as p's editor would store it.
func (p *Platform) FilterText(text string) string {
	for _, filter := range p.textFilters {
		switch {
		case filter.RequireUTF8 && !utf8.ValidString(text):
			return ""
		case filter.EscapeHTML != nil:
			text = filter.EscapeHTML.ReplaceAllStringFunc(text, html.EscapeString)
		case filter.Delete != nil:
			for filter.Delete.MatchString(text) {
				text = filter.Delete.ReplaceAllString(text, "")
			}
		}
	}
	return text
}

// FindUploadAlternative returns the platform whose upload steps bypass p's editor.
func (p *Platform) FindUploadAlternative() *Platform {
	if base, err := Lookup(p.runsOn); err == nil && base.Method == Upload {
		return base
	}
	return LookupGenericServer()
}
