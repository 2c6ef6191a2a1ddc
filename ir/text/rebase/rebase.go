// Package rebase moves dates and timestamps between Spark's calendar and the legacy one of Spark 2 and Hive.
package rebase

import (
	"time"

	"github.com/incql/incql/ir/value"
)

// The keys by which a file that Spark wrote tells its calendar.
const (
	VersionKey = "org.apache.spark.version"
	ZoneKey    = "org.apache.spark.timeZone"
	LegacyKey  = "org.apache.spark.legacyDateTime"
)

// Version is what our files have under VersionKey.
const Version = "4.1.2"

// Mode says what a file's old dates and timestamps mean.
type Mode string

// The modes.
const (
	Corrected Mode = "CORRECTED" // they are in the proleptic Gregorian calendar, as Spark's own are
	Legacy    Mode = "LEGACY"    // they are Julian before 1582, and without local mean time before 1900
	Exception Mode = "EXCEPTION" // nobody knows, and so they are an error
)

// From these on, the two calendars agree.
const (
	FirstModernDate    = -141427                     // 1582-10-15
	FirstModernInstant = -25567 * value.MicrosPerDay // 1900-01-01 00:00 UTC
)

// The Julian calendar counts from 1 March of the year 0.
const julianYearZero, daysPerFourYears = -719470, 1461

// Date returns the Gregorian date that has the year, month and day of a date of the legacy calendar.
// A leap day that the Gregorian calendar lacks becomes 1 March.
func Date(date int64) int64 {
	if date >= FirstModernDate {
		return date
	}
	// The years here start on 1 March, so that a leap day is the last day of its year.
	days := date - julianYearZero
	year := value.FloorDiv(4*days+3, daysPerFourYears)
	dayOfYear := days - value.FloorDiv(year*daysPerFourYears, 4)
	march, _ := value.MakeDate(int(year), 3, 1)
	return march + dayOfYear
}

// LegacyDate undoes Date. The ten days that the legacy calendar skips become the day after them.
func LegacyDate(date int64) int64 {
	if date >= FirstModernDate {
		return date
	}
	year, month, _ := value.Civil(date)
	if month < 3 {
		year--
	}
	march, _ := value.MakeDate(year, 3, 1)
	return min(julianYearZero+value.FloorDiv(int64(year)*daysPerFourYears, 4)+date-march, FirstModernDate)
}

// Instant returns the instant at which a clock in the zone shows what it showed in the legacy calendar.
// Before 1900, that calendar gives a zone the standard offset that it has today.
func Instant(micros int64, zone *time.Location) int64 {
	wall := micros + standardOffset(zone)
	date := value.FloorDiv(wall, value.MicrosPerDay)
	wall += (Date(date) - date) * value.MicrosPerDay
	// Of a time that the clock showed twice, Spark takes the later.
	nextDay := wall + value.MicrosPerDay
	if later := wall - (value.ToWall(nextDay, zone) - nextDay); value.ToWall(later, zone) == wall {
		return later
	}
	return value.FromWall(wall, zone)
}

// standardOffset returns the lesser of a zone's offsets in winter and in summer, after its last change of rules.
func standardOffset(zone *time.Location) int64 {
	_, january := time.Date(2100, time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(2100, time.July, 1, 0, 0, 0, 0, zone).Zone()
	return int64(min(january, july)) * value.MicrosPerSecond
}

// LegacyInstant undoes Instant, in UTC.
func LegacyInstant(micros int64) int64 {
	date := value.FloorDiv(micros, value.MicrosPerDay)
	return micros + (LegacyDate(date)-date)*value.MicrosPerDay
}
