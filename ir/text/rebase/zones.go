package rebase

import (
	"slices"
	"strings"
	"time"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/value"
)

// Zone returns the zone in which the timestamps of a file were counted, or raises a refusal.
// Where the file names none, Spark takes the machine's.
func Zone(id, file string) *time.Location {
	if id == "" {
		if id = revisedTwin(time.Local); id == "" {
			return time.Local
		}
	}
	// Java's old calendar knows an offset only as GMT+03:00, and takes +03:00 or UTC+3 for UTC.
	if at := strings.IndexAny(id, "+-"); at >= 0 && slices.Contains([]string{"", "UT", "UTC"}, id[:at]) {
		return time.UTC
	}
	zone, ok := value.Zone(id)
	if !ok || slices.Contains(strings.Fields(revisedZones), zone.String()) {
		panic(diag.Unsupported("reading timestamps before 1900 in the legacy calendar of the zone %q, as %s has them,",
			id, file))
	}
	return zone
}

// revisedTwin names the revised zone that has the same first and last offsets as a zone without a name, if
// there is one.
func revisedTwin(nameless *time.Location) string {
	const year1800 = -62091 * value.MicrosPerDay
	for id := range strings.FieldsSeq(revisedZones) {
		if !strings.Contains(id, "/") { // EST5EDT and its like are other names of zones that are not revised
			continue
		}
		zone, ok := value.Zone(id)
		if ok && value.ToWall(year1800, zone) == value.ToWall(year1800, nameless) &&
			standardOffset(zone) == standardOffset(nameless) {
			return id
		}
	}
	return ""
}

// revisedZones are those in which Instant differs from Spark 4.1.2, which goes by an old release of the
// zone database.
const revisedZones = `
	Africa/Accra Africa/Addis_Ababa Africa/Asmara Africa/Bamako Africa/Bangui Africa/Banjul Africa/Blantyre
	Africa/Brazzaville Africa/Bujumbura Africa/Casablanca Africa/Conakry Africa/Dakar Africa/Dar_es_Salaam
	Africa/Djibouti Africa/Douala Africa/El_Aaiun Africa/Freetown Africa/Gaborone Africa/Harare Africa/Kampala
	Africa/Kigali Africa/Kinshasa Africa/Libreville Africa/Lome Africa/Luanda Africa/Lubumbashi Africa/Lusaka
	Africa/Malabo Africa/Maputo Africa/Maseru Africa/Mbabane Africa/Mogadishu Africa/Niamey Africa/Nouakchott
	Africa/Ouagadougou Africa/Porto-Novo America/Anguilla America/Antigua America/Aruba America/Asuncion
	America/Atikokan America/Blanc-Sablon America/Cayman America/Chihuahua America/Creston America/Curacao
	America/Dominica America/Godthab America/Grenada America/Guadeloupe America/Matamoros America/Montserrat
	America/Nassau America/Nipigon America/Nuuk America/Ojinaga America/Port_of_Spain America/Rainy_River
	America/Scoresbysund America/St_Kitts America/St_Lucia America/St_Thomas America/St_Vincent America/Thunder_Bay
	America/Tortola America/Yellowknife Antarctica/Casey Antarctica/DumontDUrville Antarctica/McMurdo Antarctica/Syowa
	Antarctica/Vostok Asia/Aden Asia/Almaty Asia/Amman Asia/Bahrain Asia/Brunei Asia/Choibalsan Asia/Damascus
	Asia/Kuala_Lumpur Asia/Kuwait Asia/Manila Asia/Muscat Asia/Phnom_Penh Asia/Qostanay Asia/Vientiane
	Atlantic/Reykjavik Atlantic/St_Helena CET CST6CDT EET EST5EDT Europe/Amsterdam Europe/Copenhagen Europe/Guernsey
	Europe/Isle_of_Man Europe/Jersey Europe/Ljubljana Europe/Luxembourg Europe/Monaco Europe/Oslo Europe/Sarajevo
	Europe/Skopje Europe/Stockholm Europe/Uzhgorod Europe/Vaduz Europe/Zagreb Europe/Zaporozhye Indian/Antananarivo
	Indian/Christmas Indian/Cocos Indian/Comoro Indian/Kerguelen Indian/Mahe Indian/Mayotte Indian/Reunion MET MST7MDT
	PST8PDT Pacific/Chuuk Pacific/Funafuti Pacific/Majuro Pacific/Midway Pacific/Pohnpei Pacific/Saipan Pacific/Wake
	Pacific/Wallis WET`
