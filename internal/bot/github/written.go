package github

import (
	"cmp"
	"slices"
	"time"
)

// written remembers the writes that succeeded. GitHub's reads can lag behind them, and a caller that took such a read
// at its word would repeat the write.
type written struct {
	// comments holds what was created or edited, by thread and id.
	comments map[Thread]map[int64]Comment
	deleted  map[int64]bool
	issues   map[int]Issue
	// seen holds every version that has been read or written. One that comes back after a later write is stale.
	seenComments map[commentVersion]bool
	seenIssues   map[issueVersion]bool
}

type commentVersion struct {
	id   int64
	body string
}

type issueVersion struct {
	number      int
	title, body string
	open        bool
}

func (c Comment) version() commentVersion { return commentVersion{c.ID, c.Body} }

func (i Issue) version() issueVersion { return issueVersion{i.Number, i.Title, i.Body, i.Open} }

func newWritten() *written {
	return &written{
		comments: map[Thread]map[int64]Comment{}, deleted: map[int64]bool{}, issues: map[int]Issue{},
		seenComments: map[commentVersion]bool{}, seenIssues: map[issueVersion]bool{},
	}
}

// predates reports whether a version that was read is older than one that was written. Times are in whole seconds,
// so within one second only a version that was seen before is known to be older.
func predates(read, written time.Time, seenBefore bool) bool {
	return read.Before(written) || (read.Equal(written) && seenBefore)
}

func (w *written) wroteComment(t Thread, c Comment) {
	if w.comments[t] == nil {
		w.comments[t] = map[int64]Comment{}
	}
	w.comments[t][c.ID], w.seenComments[c.version()] = c, true
}

// correctComments applies the writes that a listing does not show yet. Whole is false where it skipped the first pages.
func (w *written) correctComments(t Thread, listed []Comment, whole bool) []Comment {
	for at, c := range listed {
		mine, wrote := w.comments[t][c.ID]
		if wrote && c.Body != mine.Body && predates(c.Updated, mine.Updated, w.seenComments[c.version()]) {
			listed[at] = mine
		}
		w.seenComments[c.version()] = true
	}
	var skippedBelow int64
	if !whole && len(listed) > 0 {
		skippedBelow = listed[0].ID
	}
	for id, mine := range w.comments[t] {
		if id > skippedBelow && !slices.ContainsFunc(listed, func(c Comment) bool { return c.ID == id }) {
			listed = append(listed, mine)
		}
	}
	slices.SortFunc(listed, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(listed, func(c Comment) bool { return w.deleted[c.ID] })
}

func (w *written) wroteIssue(issue Issue) {
	w.issues[issue.Number], w.seenIssues[issue.version()] = issue, true
}

// correctIssue returns the issue as it was written, if what was read is older.
func (w *written) correctIssue(read Issue) Issue {
	mine, wrote := w.issues[read.Number]
	stale := wrote && read.version() != mine.version() && predates(read.Updated, mine.Updated, w.seenIssues[read.version()])
	w.seenIssues[read.version()] = true
	if !stale {
		return read
	}
	mine.Comments = max(mine.Comments, read.Comments)
	return mine
}
