package urlcheck

// Changes compares the results of one list and one Options on two files.
type Changes struct {
	Before, After *Results
	Count         int // rows whose decision changed for some crawler
	changed       []bool
}

// matcherPair is a crawler's matcher in each of the two results.
type matcherPair struct{ before, after int }

// FindChanges compares r with the results for an earlier file.
func (r *Results) FindChanges(before *Results) *Changes {
	pairs := make([][]matcherPair, len(r.crawlerSets))
	for s, set := range r.crawlerSets {
		for _, column := range set.columns {
			pairs[s] = appendUnique(pairs[s], matcherPair{before: before.columns[column].matcherIndex, after: r.columns[column].matcherIndex})
		}
	}
	c := &Changes{Before: before, After: r, changed: make([]bool, r.List.Len())}
	for row := range c.changed {
		for _, pair := range pairs[r.List.CrawlerSetIndex(row)] {
			if before.getMatcherDecision(row, pair.before).Allowed != r.getMatcherDecision(row, pair.after).Allowed {
				c.changed[row] = true
				c.Count++
				break
			}
		}
	}
	return c
}

// IsRowChanged reports whether any decision of row changed. It returns false if c is nil.
func (c *Changes) IsRowChanged(row int) bool { return c != nil && c.changed[row] }

// IsCellChanged reports whether one decision changed.
func (c *Changes) IsCellChanged(row, column int) bool {
	return c.IsRowChanged(row) && c.Before.GetDecision(row, column).Allowed != c.After.GetDecision(row, column).Allowed
}
