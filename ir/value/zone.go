package value

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	zones      sync.Map
	zoneOffset = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:UTC|GMT|UT)?([+-])(\d\d?)(?::?(\d\d?)(?::?(\d\d))?)?$`)
	})
	// shortZones are the three-letter ids that Java accepts, and the two other spellings of UTC.
	shortZones = map[string]string{
		"Z": "UTC", "UT": "UTC", "ACT": "Australia/Darwin", "AET": "Australia/Sydney",
		"AGT": "America/Argentina/Buenos_Aires",
		"ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
		"CAT": "Africa/Harare",
		"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
		"ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", //nolint:misspell // a zone
		"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
		"PNT": "America/Phoenix",
		"PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
		"EST": "-05:00", "MST": "-07:00", "HST": "-10:00",
	}
)

// Zone returns the time zone that Spark means by id: a region, a short id, or an offset such as "+05:30" or "GMT-8".
func Zone(id string) (*time.Location, bool) {
	if long, ok := shortZones[id]; ok {
		id = long
	}
	if cached, ok := zones.Load(id); ok {
		return cached.(*time.Location), true
	}
	id = strings.Clone(id) // it may lie in an engine's memory
	if strings.ContainsAny(id, "+-") && zoneOffset().MatchString(id) {
		return offsetZone(id)
	}
	zone, err := loadZone(id)
	if err != nil {
		return nil, false
	}
	zones.Store(id, zone)
	return zone, true
}

func offsetZone(id string) (*time.Location, bool) {
	match, seconds := zoneOffset().FindStringSubmatch(id), 0
	for _, digits := range match[2:] {
		part, _ := strconv.Atoi(digits) // an absent part is 0
		if part > 59 {
			return nil, false
		}
		seconds = seconds*60 + part
	}
	if seconds > 18*60*60 {
		return nil, false
	}
	if match[1] == "-" {
		seconds = -seconds
	}
	zone := time.FixedZone(id, seconds)
	if seconds%(15*60) == 0 { // there are few enough of those to keep
		zones.Store(id, zone)
	}
	return zone, true
}
