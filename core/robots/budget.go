package robots

import "context"

// Budget limits the work of the searches over all URLs, which adversarial patterns can make
// exponential. It counts steps, not time, so a result is the same on every machine. It is not safe
// for concurrent use.
type Budget struct {
	ctx               context.Context
	remainingSteps    int
	minRemainingSteps int // the current search stops at this value of remainingSteps
	nextContextCheck  int
}

const (
	baseSteps            = 60_000_000 // a few tenths of a second
	stepsPerByte         = 16
	stepsPerRule         = 24 // the cost of compiling one rule; also bounds its memory use
	contextCheckInterval = 1 << 16
)

// NewBudget returns a budget for one operation on files. It is also exhausted when ctx is
// cancelled.
func NewBudget(ctx context.Context, files ...*File) *Budget {
	b := &Budget{ctx: ctx, remainingSteps: baseSteps}
	for _, f := range files {
		b.remainingSteps += stepsPerByte * len(f.text)
	}
	b.nextContextCheck = b.remainingSteps
	return b
}

// beginSearch limits the next search to half of the remaining steps, so that one adversarial group
// does not leave all other groups undecided.
func (b *Budget) beginSearch() { b.minRemainingSteps = max(b.remainingSteps/2, 0) }

// consume subtracts steps, and reports whether the current search may continue.
func (b *Budget) consume(steps int) bool {
	if b.isExhausted() {
		return false
	}
	b.remainingSteps -= steps
	if b.remainingSteps < b.nextContextCheck {
		b.nextContextCheck = b.remainingSteps - contextCheckInterval
		if b.ctx.Err() != nil {
			b.remainingSteps = 0
		}
	}
	return !b.isExhausted()
}

func (b *Budget) isExhausted() bool { return b.remainingSteps <= b.minRemainingSteps }

// findBestRule returns the rule of m that decides path, ignoring excludedLines, and consumes the
// cost of the lookup.
func (b *Budget) findBestRule(m *Matcher, path string, excludedLines []bool) *rule {
	c := matchState{path: path, pathBytes: newByteSet(path), best: &noMatch, excludedLines: excludedLines}
	m.findMatch(&c)
	b.consume(8 + len(path)/4 + c.cost*(1+len(path)/64))
	return c.best
}
