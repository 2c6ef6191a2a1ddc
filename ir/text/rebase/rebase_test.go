package rebase

import (
	"testing"
	"time"

	"github.com/incql/incql/ir/value"
)

// The test counts back through the Julian calendar from its last day, 4 October 1582.
func TestARebasedDateKeepsItsYearMonthAndDay(t *testing.T) {
	year, month, day := 1582, 10, 4
	for date := int64(FirstModernDate - 1); year > -500; date-- {
		want, _ := value.MakeDate(year, month, day) // a leap day that is Julian only runs over into March
		if got := Date(date); got != want {
			t.Fatalf("%d-%d-%d became %s", year, month, day, value.FormatDate(got))
		}
		if day--; day > 0 {
			continue
		}
		if month--; month == 0 {
			year, month = year-1, 12
		}
		alike := 2004 + year%4 // a Gregorian year with the same months
		day = time.Date(alike, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
	}
}

func TestAMachinesZoneIsKnownByItsOffsets(t *testing.T) {
	for id, want := range map[string]string{
		"UTC": "", "America/New_York": "", "Europe/Berlin": "", "Asia/Manila": "Asia/Manila",
	} {
		zone, _ := value.Zone(id)
		if got := revisedTwin(zone); got != want {
			t.Errorf("%s is taken for %q", id, got)
		}
	}
}

func TestADateComesBackFromTheLegacyCalendar(t *testing.T) {
	const skippedDays = 10
	for date := int64(-800_000); date < FirstModernDate+400; date++ {
		want := date
		if date < FirstModernDate && date >= FirstModernDate-skippedDays {
			want = FirstModernDate
		}
		if got := Date(LegacyDate(date)); got != want {
			t.Fatalf("the day %d comes back as %d", date, got)
		}
	}
}
