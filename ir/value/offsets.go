package value

import (
	"hash/maphash"
	"sync/atomic"
	"time"
)

// spanBits cuts time into spans of a day and a half. No zone has changed its offset and back within one.
const spanBits = 37

// span is a zone's offsets at the start and at the end of one span.
type span struct {
	zone        *time.Location
	number      int64
	first, last int64
}

// spans remembers recent look-ups. For the years past a zone's last listed change, each would parse its rule anew.
var (
	spans    [1 << 14]atomic.Pointer[span]
	spanSeed = maphash.MakeSeed()
)

// offsetAt returns how many microseconds a zone's clock is ahead at an instant.
func offsetAt(instant int64, zone *time.Location) int64 {
	if zone == time.UTC {
		return 0
	}
	number := instant >> spanBits
	slot := &spans[(uint64(number)+maphash.Comparable(spanSeed, zone))%uint64(len(spans))]
	s := slot.Load()
	if s == nil || s.zone != zone || s.number != number {
		start := number << spanBits
		s = &span{zone, number, lookUpOffset(start, zone), lookUpOffset(start+1<<spanBits-1, zone)}
		slot.Store(s)
	}
	if s.first != s.last {
		return lookUpOffset(instant, zone)
	}
	return s.first
}

func lookUpOffset(instant int64, zone *time.Location) int64 {
	_, seconds := time.UnixMicro(instant).In(zone).Zone()
	return int64(seconds) * MicrosPerSecond
}
