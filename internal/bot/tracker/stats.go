package tracker

import (
	"time"

	"github.com/flaketriage/flaketriage/internal/bot/stored"
)

// Stats is what an issue's block shows, over all its generations.
type Stats struct {
	// Hits in all, and in the periods that end at the time asked for. PriorWeek is the seven days before Week.
	Hits, Day, Week, PriorWeek, Month int
	First                             *stored.Sighting
	Last                              time.Time
	Tests, Jobs, Images, Lanes        []Count
}

// trendChance is how unlikely a difference between two weeks must be by luck to be called a trend.
const trendChance = 0.05

// Growing reports whether the last seven days had more hits than the seven before, by more than chance explains.
func (s Stats) Growing() bool { return chanceOfLead(s.Week, s.PriorWeek) < trendChance }

// Easing is the opposite of Growing.
func (s Stats) Easing() bool { return chanceOfLead(s.PriorWeek, s.Week) < trendChance }

// Summarize adds up ledgers as of a time.
func Summarize(ledgers []stored.Ledger, now time.Time) Stats {
	var s Stats
	tests, jobs, images, lanes := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	for _, l := range ledgers {
		for _, unix := range l.HitTimes {
			s.add(time.Unix(unix, 0).UTC(), now)
		}
		if l.First != nil && (s.First == nil || l.First.Time.Before(s.First.Time)) {
			s.First = l.First
		}
		for _, pair := range [][2]map[string]int{{tests, l.Tests}, {jobs, l.Jobs}, {images, l.Images}, {lanes, l.Lanes}} {
			for name, n := range pair[1] {
				pair[0][name] += n
			}
		}
	}
	s.Tests, s.Jobs, s.Images, s.Lanes = Rank(tests), Rank(jobs), Rank(images), Rank(lanes)
	return s
}

func (s *Stats) add(hit, now time.Time) {
	s.Hits++
	s.Last = latest(s.Last, hit)
	age := now.Sub(hit)
	if age < Day {
		s.Day++
	}
	if age < 7*Day {
		s.Week++
	} else if age < 14*Day {
		s.PriorWeek++
	}
	if age < 30*Day {
		s.Month++
	}
}
