package github

import (
	"cmp"
	"slices"
)

// written remembers the writes that succeeded. GitHub's reads can lag behind them, and a caller that took such a read
// at its word would repeat the write.
type written struct {
	// comments holds what was created or edited, by thread and id.
	comments map[Thread]map[int64]Comment
	deleted  map[int64]bool
	issues   map[int]Issue
	// seenIssues holds every version that has been read or written.
	seenIssues map[issueVersion]bool
}

type issueVersion struct {
	number      int
	title, body string
	open        bool
}

func (i Issue) version() issueVersion { return issueVersion{i.Number, i.Title, i.Body, i.Open} }

func newWritten() *written {
	return &written{
		comments: map[Thread]map[int64]Comment{}, deleted: map[int64]bool{}, issues: map[int]Issue{},
		seenIssues: map[issueVersion]bool{},
	}
}

func (w *written) wroteComment(t Thread, c Comment) {
	if w.comments[t] == nil {
		w.comments[t] = map[int64]Comment{}
	}
	w.comments[t][c.ID] = c
}

// correctComments applies the writes that a listing does not show yet. Whole is false where it skipped the first pages.
func (w *written) correctComments(t Thread, listed []Comment, whole bool) []Comment {
	for at, c := range listed {
		// Another text of the same second may be a rival's, which would lose this job's section if it were passed over.
		if mine, wrote := w.comments[t][c.ID]; wrote && c.Updated.Before(mine.Updated) {
			listed[at] = mine
		}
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
	// Times are in whole seconds. Within one, a version that was seen before is taken for the older.
	older := read.Updated.Before(mine.Updated) || (read.Updated.Equal(mine.Updated) && w.seenIssues[read.version()])
	w.seenIssues[read.version()] = true
	if !wrote || read.version() == mine.version() {
		return read
	}
	if !older {
		// Someone has written since.
		delete(w.issues, read.Number)
		return read
	}
	mine.Comments = max(mine.Comments, read.Comments)
	return mine
}
