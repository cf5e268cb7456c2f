package urlcheck

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"robotsmith/core/pagemetrics"
)

// Scope is a subset of a site's URLs. The zero value is the whole site.
type Scope struct {
	// Path is a path prefix if it ends in a slash, and otherwise one page with any query.
	Path string
	// PageOnly restricts a path prefix to the page at exactly that path.
	PageOnly bool
	// Except lists the scopes that are excluded from the path prefix.
	Except []Scope
}

// IsPathPrefix reports whether the scope may contain several paths.
func (s Scope) IsPathPrefix() bool {
	return !s.PageOnly && (s.Path == "" || strings.HasSuffix(s.Path, "/"))
}

// IsWholeSite reports whether the scope contains every URL.
func (s Scope) IsWholeSite() bool { return s.IsPathPrefix() && len(s.Path) <= 1 && s.Except == nil }

// Equal reports whether s and other have equal fields.
func (s Scope) Equal(other Scope) bool {
	return s.Path == other.Path && s.PageOnly == other.PageOnly && slices.EqualFunc(s.Except, other.Except, Scope.Equal)
}

// contains reports whether the scope contains page, a path without a query.
func (s Scope) contains(page string) bool {
	if !s.IsPathPrefix() {
		return page == s.Path
	}
	return strings.HasPrefix(page, s.Path) && !slices.ContainsFunc(s.Except, func(partition Scope) bool { return partition.contains(page) })
}

func (r *Results) getPagePath(row int) string {
	page, _, _ := strings.Cut(r.List.URL(row).Path, "?")
	return page
}

// Amount is a URL count and the total weight of those URLs.
type Amount struct {
	URLs   int
	Weight float64
}

func (a *Amount) add(other Amount) {
	a.URLs += other.URLs
	a.Weight += other.Weight
}

// Magnitude returns Weight if byWeight is set, and otherwise the URL count.
func (a Amount) Magnitude(byWeight bool) float64 {
	if byWeight {
		return a.Weight
	}
	return float64(a.URLs)
}

// Partition holds one crawler's totals for a path prefix, a page, or the remainder of a path
// prefix.
type Partition struct {
	Scope        Scope
	All, Blocked Amount
	Lost, Gained Amount // compared with the baseline file
	// HasMultiplePaths is set if the URLs have more than one path, so the partition can be
	// subdivided.
	HasMultiplePaths bool
	firstPath        string // the first URL's path
}

func (p *Partition) add(other Partition) {
	p.HasMultiplePaths = p.HasMultiplePaths || other.HasMultiplePaths || p.firstPath != "" && p.firstPath != other.firstPath
	p.firstPath = other.firstPath
	p.All.add(other.All)
	p.Blocked.add(other.Blocked)
	p.Lost.add(other.Lost)
	p.Gained.add(other.Gained)
}

// PartitionOptions are the parameters of PartitionScope.
type PartitionOptions struct {
	Scope    Scope
	Column   int  // the crawler's column
	ByWeight bool // size by weight instead of URL count
}

// These limits keep each displayed partition large enough for its label.
const (
	maxPartitions        = 16
	minPartitionFraction = 0.02 // of the total size
)

// PartitionScope divides options.Scope into path prefixes and pages, in descending size, followed
// by one partition for those too small to display. It also returns their total. Rows on another
// host are excluded, unless all rows are. changes may be nil. It fails only if ctx is cancelled.
func (r *Results) PartitionScope(ctx context.Context, options PartitionOptions, changes *Changes) (partitions []Partition, total Partition, err error) {
	prefix := cmp.Or(options.Scope.Path, "/")
	indexByPath := map[string]int{}
	for row := range r.List.Len() {
		if row%batchSize == 0 && ctx.Err() != nil {
			return nil, Partition{}, ctx.Err()
		}
		isOtherHost := r.isOnOtherHost(row) && r.List.OtherHosts < r.List.Len()
		page := r.getPagePath(row)
		if isOtherHost || !r.IsEvaluated(row, options.Column) || !options.Scope.contains(page) {
			continue
		}
		path := page
		if slash := strings.IndexByte(page[len(prefix):], '/'); slash >= 0 {
			path = page[:len(prefix)+slash+1]
		}
		index, known := indexByPath[path]
		if !known && len(partitions) < maxCountedPartitions {
			index, known = len(partitions), true
			indexByPath[path] = index
			partitions = append(partitions, Partition{Scope: Scope{Path: path, PageOnly: path == prefix}})
		}
		rowTotal := r.newRowPartition(row, options.Column, page, changes)
		total.add(rowTotal)
		if known {
			partitions[index].add(rowTotal)
		}
	}
	total.Scope = options.Scope
	return selectLargestPartitions(partitions, total, options.ByWeight && total.All.Weight > 0), total, nil
}

// maxCountedPartitions bounds the memory for a site with a flat URL structure. Further paths count
// toward the remainder.
const maxCountedPartitions = 200_000

func (r *Results) newRowPartition(row, column int, page string, changes *Changes) Partition {
	partition := Partition{All: Amount{URLs: 1, Weight: r.List.Weight(row)}, firstPath: page}
	allowed, changed := r.GetDecision(row, column).Allowed, changes.IsCellChanged(row, column)
	if !allowed {
		partition.Blocked = partition.All
	}
	if changed && allowed {
		partition.Gained = partition.All
	} else if changed {
		partition.Lost = partition.All
	}
	return partition
}

// selectLargestPartitions returns the partitions that are large enough to display, followed by the
// remainder.
func selectLargestPartitions(partitions []Partition, total Partition, byWeight bool) []Partition {
	slices.SortStableFunc(partitions, func(a, b Partition) int { return cmp.Compare(b.All.Magnitude(byWeight), a.All.Magnitude(byWeight)) })
	shownCount := 0
	for shownCount < min(len(partitions), maxPartitions) && partitions[shownCount].All.Magnitude(byWeight) >= minPartitionFraction*total.All.Magnitude(byWeight) {
		shownCount++
	}
	if shownCount+1 == len(partitions) {
		shownCount++ // a remainder of one partition is shown under its own name
	}
	remainder := total
	remainder.Scope.Except = slices.Clone(total.Scope.Except)
	remainder.HasMultiplePaths = shownCount > 0 // otherwise subdividing would return the same partition
	for _, partition := range partitions[:shownCount] {
		remainder.Scope.Except = append(remainder.Scope.Except, partition.Scope)
		remainder.subtract(partition)
	}
	partitions = slices.Clone(partitions[:shownCount])
	if remainder.All.URLs > 0 {
		partitions = append(partitions, remainder)
	}
	return partitions
}

func (p *Partition) subtract(other Partition) {
	subtract := func(a, b Amount) Amount {
		return Amount{URLs: a.URLs - b.URLs, Weight: max(0, pagemetrics.RoundWeight(a.Weight-b.Weight))}
	}
	p.All = subtract(p.All, other.All)
	p.Blocked = subtract(p.Blocked, other.Blocked)
	p.Lost = subtract(p.Lost, other.Lost)
	p.Gained = subtract(p.Gained, other.Gained)
}
