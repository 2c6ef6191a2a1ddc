package avro

import (
	"sync"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/rebase"
)

// Calendar says what the old dates and timestamps of Avro data mean.
type Calendar struct {
	Mode rebase.Mode
	// Zone is that of the legacy calendar. If it is empty, the machine's is.
	Zone string
}

// A conversion takes days or microseconds from one calendar to the other.
type conversion func(int64) int64

func unchanged(count int64) int64 { return count }

func (c Calendar) converting(firstModern int64, ancient *diag.Diagnostic, convert conversion) conversion {
	if c.Mode == rebase.Corrected {
		return unchanged
	}
	return func(count int64) int64 {
		switch {
		case count >= firstModern:
			return count
		case c.Mode == rebase.Exception:
			panic(new(*ancient))
		}
		return convert(count)
	}
}

func (b binding) readCalendar() (dates, instants conversion) {
	ancient := diag.New(diag.InconsistentBehaviorCrossVersionReadAncientDatetime,
		"%s holds a date before 1582-10-15 or a timestamp before 1900, in a calendar that is not named", b.place()).
		WithHint("set the option datetimeRebaseMode to LEGACY if Spark 2 or Hive wrote it, and else to CORRECTED")
	c := b.calendar
	zone := sync.OnceValue(func() *time.Location { return rebase.Zone(c.Zone, b.place()) })
	return c.converting(rebase.FirstModernDate, ancient, rebase.Date),
		c.converting(rebase.FirstModernInstant, ancient, func(n int64) int64 { return rebase.Instant(n, zone()) })
}

func (b binding) writeCalendar() (dates, instants conversion) {
	const hint = "set spark.sql.avro.datetimeRebaseModeInWrite to CORRECTED"
	ancient := invalid("%s holds a date before 1582-10-15 or a timestamp before 1900, which old readers would shift",
		b.place()).WithHint(hint)
	c := b.calendar
	return c.converting(rebase.FirstModernDate, ancient, rebase.LegacyDate),
		c.converting(rebase.FirstModernInstant, ancient, func(micros int64) int64 {
			// Outside UTC, Spark rebases in the zone of its own machine, and reads back in that of the session.
			if c.Zone != "UTC" && c.Zone != "Etc/UTC" {
				panic(diag.Unsupported("writing a timestamp before 1900 in the legacy calendar of %s", c.Zone).
					WithHint(hint))
			}
			return rebase.LegacyInstant(micros)
		})
}
