package github

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"
)

const (
	// ReservedRequests is what bulk work leaves of the hourly limit, which all of a repository's workflows share.
	ReservedRequests = 300
	// workflowLimit is the hourly limit of a workflow's token.
	workflowLimit = 1000

	// GitHub allows 80 writes a minute. A burst of 20, and then one a second, stays within that.
	writeBurst    = 20
	writeInterval = time.Second
	// maxWrites bounds one invocation, below GitHub's 500 an hour.
	maxWrites = 400
)

// budget keeps an invocation within GitHub's limits on requests and on writes.
type budget struct {
	// remaining is negative until a reply has stated it. Some servers set no limit.
	remaining, limit int
	reserving        bool
	// sharers counts the jobs that write at the same time as this one, with this one.
	sharers   int
	writes    int
	lastWrite time.Time
}

func newBudget() *budget { return &budget{remaining: -1, limit: workflowLimit, sharers: 1} }

// observe takes the state of the limit from a reply.
func (b *budget) observe(header http.Header) {
	if remaining, err := strconv.Atoi(header.Get("X-RateLimit-Remaining")); err == nil {
		b.remaining = remaining
	}
	if limit, err := strconv.Atoi(header.Get("X-RateLimit-Limit")); err == nil {
		b.limit = limit
	}
}

// reserve returns the requests to leave. A limit below a workflow's, such as that of no token, keeps the same share.
func (b *budget) reserve() int {
	if !b.reserving {
		return 0
	}
	// Each of the other jobs may have a request under way.
	return ReservedRequests*min(b.limit, workflowLimit)/workflowLimit + 2*(b.sharers-1)
}

func (b *budget) spare() int {
	if b.remaining < 0 {
		return math.MaxInt32
	}
	return b.remaining - b.reserve()
}

// admit returns how long a request must wait, or why it may not be sent.
func (b *budget) admit(method string) (time.Duration, error) {
	if b.reserving && b.spare() <= 0 {
		return 0, fmt.Errorf("%w, but for %d requests that are left to other workflows", ErrRateLimited, b.remaining)
	}
	if method == http.MethodGet {
		return 0, nil
	}
	if b.writes == maxWrites {
		return 0, fmt.Errorf("%w: one invocation makes at most %d writes", ErrRateLimited, maxWrites)
	}
	b.writes++
	var wait time.Duration
	if b.writes > writeBurst/b.sharers {
		wait = max(writeInterval*time.Duration(b.sharers)-time.Since(b.lastWrite), 0)
	}
	return wait, nil
}

// StartBulkWork makes every request fail with ErrRateLimited once only ReservedRequests are left.
// Jobs is how many jobs do the work at once, and so share the pace of writes.
func (c *Client) StartBulkWork(jobs int) {
	c.transport.budget.reserving, c.transport.budget.sharers = true, max(jobs, 1)
}

// Spare returns how many more requests may be sent, as of the last reply. It is very large where there is no limit.
func (c *Client) Spare() int { return c.transport.budget.spare() }

// SpareWrites returns how many more writes this invocation may make.
func (c *Client) SpareWrites() int { return maxWrites - c.transport.budget.writes }
