package pagemetrics

// Merge returns the union of s and other, which is small and unweighted. A URL in both is yielded
// once, with the weight from s and the remaining fields from other.
func (s Set) Merge(other Set) Set {
	if !other.IsKnown() {
		return s
	}
	if !s.IsKnown() {
		return other
	}
	merged := s
	merged.HasTags = s.HasTags || other.HasTags
	merged.Pages = func(yield func(Page) bool) {
		pending := map[string]Page{}
		for page := range other.Pages {
			pending[page.URL.Path] = page
		}
		for page := range s.Pages {
			if newer, found := pending[page.URL.Path]; found {
				delete(pending, page.URL.Path)
				newer.Weight = page.Weight
				page = newer
			}
			if !yield(page) {
				return
			}
		}
		for page := range other.Pages {
			if _, found := pending[page.URL.Path]; found && !yield(page) {
				return
			}
		}
	}
	return merged
}
