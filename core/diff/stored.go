package diff

import (
	"context"
	"slices"

	"robotsmith/core/fileio"
	"robotsmith/core/robots"
)

// StoredFile is a file with the encoding that it has on disk.
type StoredFile struct {
	File     *robots.File // decoded to UTF-8
	Encoding fileio.Encoding
}

// IsReadable reports whether crawlers can read the file as it is stored.
func (s StoredFile) IsReadable() bool { return s.Encoding != fileio.UTF16 }

// GetEffectiveFile returns the file, or an empty one if crawlers cannot read it.
func (s StoredFile) GetEffectiveFile() *robots.File {
	if !s.IsReadable() {
		return robots.Parse("")
	}
	return s.File
}

// CompareStored is Compare for files that may be UTF-16. If only one is, it counts as empty, and
// the two are never equivalent. If both are, their decoded texts are compared, so that an edit is
// not hidden.
func CompareStored(ctx context.Context, before, after StoredFile) Changes {
	if before.Encoding == after.Encoding {
		c := Compare(ctx, before.File, after.File)
		if !after.IsReadable() {
			c.Sentences = slices.Insert(c.Sentences, 0, Sentence{
				Category: CategoryUndecided, Subject: "Both files",
				Text: "stored as UTF-16, which crawlers cannot read, so none of their lines apply. What follows holds once they are saved as UTF-8.",
			})
		}
		return c
	}
	c := Compare(ctx, before.GetEffectiveFile(), after.GetEffectiveFile())
	if c.Equivalence == robots.Same {
		c.Equivalence = robots.Different
		c.Sentences = slices.DeleteFunc(c.Sentences, func(s Sentence) bool { return s.Category == CategoryUnchanged })
	}
	unreadable := Sentence{
		Category: CategoryCritical, Subject: "The new file",
		Text: "stored as UTF-16, which crawlers cannot read, so none of its lines apply. Save it as UTF-8.",
	}
	if after.IsReadable() {
		unreadable = Sentence{
			Category: CategoryNote, Subject: "The old file",
			Text: "stored as UTF-16, which crawlers cannot read, so it counts as a file with no lines.",
		}
	}
	c.Sentences = slices.Insert(c.Sentences, 0, unreadable)
	return c
}

// CompareStoredText is CompareText for files that may be UTF-16.
func CompareStoredText(before, after StoredFile, limit int) Diff {
	if before.Encoding == after.Encoding {
		return CompareText(before.File, after.File, limit)
	}
	d := diffLines(before.File, after.File, limit)
	d.Summary = d.formatSummary("the encoding goes from " + before.Encoding.String() + " to " + after.Encoding.String())
	return d
}
