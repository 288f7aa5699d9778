package stored

// WeekProgress is how far the counting of a week had got when the rate limit stopped it.
type WeekProgress struct {
	// Through is the id of the last run whose jobs were counted. Totals covers the runs up to it, and Hits counts their hits.
	Through int64 `json:"through"`
	Hits    int   `json:"hits,omitempty"`
	Totals  Week  `json:"totals"`
}
