package urllist

import (
	"strings"

	"robotsmith/core/sanitize"
	"robotsmith/core/spreadsheet"
	"robotsmith/core/urllist"
	"robotsmith/gui/dialogs"
)

// A loadRequest records how the open list was read, so that it can be read again with other
// options.
type loadRequest struct {
	name    string
	options urllist.Options
	source  listSource
}

// reloadWithWeight reads the list again, with the column key as its weight.
func (p *Pane) reloadWithWeight(key string) {
	again := p.source
	again.options.Weight = key
	p.read(again)
}

// promptForWeight asks the user to resolve an ambiguous weight column.
func (p *Pane) promptForWeight(q *urllist.WeightAmbiguity) {
	without := dialogs.Choice{Label: "Do Not Weigh", Cancel: true}
	if q.Columns != nil {
		p.promptForColumn("Which column says how much each page matters?", "Weigh by This Column", without, q.Columns, p.reloadWithWeight)
		return
	}
	readWith := func(decimal spreadsheet.Decimal) func() {
		return func() {
			again := p.source
			again.options.Decimal = decimal
			p.read(again)
		}
	}
	thousands, fraction := q.ListDecimalOptions()
	value := sanitize.Escape(q.Value)
	whole, decimals, _ := strings.Cut(value, string(q.FindSeparator()))
	p.dependencies.Dialogs.Ask("How large is “"+value+"”?", q.DescribeValue(), without,
		dialogs.Choice{Label: "About " + whole, Action: readWith(fraction)},
		dialogs.Choice{Label: "It Is " + whole + decimals, Action: readWith(thousands), Primary: true})
}
