package logs

import (
	"bytes"
	"strconv"
	"time"
)

// noYear stands in for the year that klog and the journal leave out. It is a leap year, so that every date fits.
const noYear = 4

// cutPrefix removes the timestamp that the kubelet or the container runtime put before a line.
func cutPrefix(line []byte) (stamp, payload []byte) {
	const longest = len("2006-01-02T15:04:05.999999999+07:00 ")
	if len(line) < 20 || line[10] != 'T' || line[4] != '-' || line[13] != ':' {
		return nil, line
	}
	end := 19
	for _, c := range line[end:min(len(line), longest)] {
		if c <= ' ' {
			break
		}
		end++
	}
	if end == len(line) {
		return line, nil
	}
	if line[end] != ' ' {
		return nil, line
	}
	payload = line[end+1:]
	if len(payload) >= 9 && (string(payload[:7]) == "stdout " || string(payload[:7]) == "stderr ") && payload[8] == ' ' {
		payload = payload[9:]
	}
	return line[:end], payload
}

// clock reads the times of log lines. Neighbouring lines share their minute, so that is worked out once.
type clock struct {
	minute [16]byte
	unix   int64
	// zoned says whether the last time that was read named its zone.
	zoned bool
}

// of returns the time of a line, preferring the prefix's. It is zero where the line has none.
func (c *clock) of(stamp, payload []byte) time.Time {
	if at := c.dateTime(stamp); !at.IsZero() {
		return at
	}
	if c.zoned = false; isKlog(payload) {
		return atDay(noYear, number(payload[1:3]), number(payload[3:5]), payload[6:])
	}
	if at := c.dateTime(bytes.TrimPrefix(payload, []byte("["))); !at.IsZero() {
		return at
	}
	for _, key := range timeKeys {
		if at := bytes.Index(payload, key); at >= 0 {
			value := bytes.TrimLeft(payload[at+len(key):], ` "`)
			if found := c.dateTime(value); !found.IsZero() {
				return found
			}
			if found := epoch(value); !found.IsZero() {
				c.zoned = true
				return found
			}
		}
	}
	return journalTime(payload)
}

// timeKeys come before the time in JSON, in logfmt and in Talos's kernel log.
var timeKeys = [][]byte{[]byte(`"ts":`), []byte(`"time":`), []byte(`timestamp":`), []byte("time="), []byte("ts="), []byte(": [")}

// dateTime reads RFC 3339, also with slashes, a space for the T, or no zone.
func (c *clock) dateTime(text []byte) time.Time {
	if len(text) < 19 || text[13] != ':' || text[16] != ':' {
		return time.Time{}
	}
	if string(text[:16]) != string(c.minute[:]) {
		start := atDay(number(text[:4]), number(text[5:7]), number(text[8:10]), text[11:])
		if start.IsZero() {
			return start
		}
		c.minute, c.unix = [16]byte(text[:16]), start.Truncate(time.Minute).Unix()
	}
	seconds := number(text[17:19])
	nanos, rest := fraction(text[19:])
	c.zoned = len(rest) > 0 && (rest[0] == 'Z' || rest[0] == '+' || rest[0] == '-')
	if len(rest) >= 5 && (rest[0] == '+' || rest[0] == '-') {
		minutes := bytes.TrimPrefix(rest[3:], []byte(":"))
		offset := number(rest[1:3])*3600 + number(minutes[:min(2, len(minutes))])*60
		if rest[0] == '+' {
			offset = -offset
		}
		seconds += offset
	}
	return time.Unix(c.unix+int64(seconds), int64(nanos)).UTC()
}

// atDay reads "15:04:05.999" on the given day.
func atDay(year, month, day int, text []byte) time.Time {
	if len(text) < 8 || text[2] != ':' || year <= 0 || month < 1 || month > 12 || day < 1 || day > 31 {
		return time.Time{}
	}
	hour, minute, second := number(text[:2]), number(text[3:5]), number(text[6:8])
	if hour < 0 || minute < 0 || second < 0 || second > 59 {
		return time.Time{}
	}
	nanos, _ := fraction(text[8:])
	return time.Date(year, time.Month(month), day, hour, minute, second, nanos, time.UTC)
}

func journalTime(line []byte) time.Time {
	if len(line) < 15 || line[3] != ' ' || line[6] != ' ' {
		return time.Time{}
	}
	month := bytes.Index([]byte("JanFebMarAprMayJunJulAugSepOctNovDec"), line[:3])
	if month%3 != 0 {
		return time.Time{}
	}
	return atDay(noYear, month/3+1, number(bytes.TrimSpace(line[4:6])), line[7:])
}

// epoch reads seconds, as zap writes them, or milliseconds, as klog does.
func epoch(text []byte) time.Time {
	end := 0
	for end < len(text) && bytes.IndexByte([]byte("0123456789.e+"), text[end]) >= 0 {
		end++
	}
	value, _ := strconv.ParseFloat(string(text[:end]), 64)
	switch {
	case value > 1e12 && value < 1e13:
		return time.UnixMicro(int64(value * 1e3)).UTC()
	case value > 1e9 && value < 1e10:
		return time.UnixMicro(int64(value * 1e6)).UTC()
	}
	return time.Time{}
}

func fraction(text []byte) (nanos int, rest []byte) {
	if len(text) == 0 || text[0] != '.' && text[0] != ',' {
		return 0, text
	}
	end := 1
	for ; end < len(text) && end <= 9 && text[end]-'0' <= 9; end++ {
		nanos = nanos*10 + int(text[end]-'0')
	}
	for range 10 - end {
		nanos *= 10
	}
	return nanos, text[end:]
}

// number reads digits, and returns -1 for anything else.
func number(digits []byte) int {
	value := 0
	for _, digit := range digits {
		if digit-'0' > 9 {
			return -1
		}
		value = value*10 + int(digit-'0')
	}
	return value
}

// inYearOf gives a time without a year the one that puts it nearest to the reference.
func inYearOf(at, reference time.Time) time.Time {
	if at.Year() != noYear {
		return at
	}
	const halfYear = 183 * 24 * time.Hour
	years := reference.Year() - noYear
	switch gap := at.AddDate(years, 0, 0).Sub(reference); {
	case gap > halfYear:
		years--
	case gap < -halfYear:
		years++
	}
	return at.AddDate(years, 0, 0)
}
