package datetime_test

import (
	"math/rand/v2"
	"testing"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/datetime"
	"github.com/incql/incql/ir/value"
)

func TestALegacyPatternReadsWhatItWrites(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	zone, _ := value.Zone("Australia/Lord_Howe")
	for source, dialect := range map[string]datetime.Dialect{
		"yyyyMMddHHmmssSSS Z":                    datetime.Simple,
		"YYYY-ww-u kk:mm:ss.S XXX":               datetime.Simple,
		"EEEE, d MMMM y h:m:s.SSSSSS a XX":       datetime.Simple,
		"yyyy-DDD'T'KK:mm:ss.SSSSSS a ZZ":        datetime.Fast,
		"EEE dd MMM yyyy HH:mm:ss.SSSSSSSSS XXX": datetime.Fast,
	} {
		p, err := datetime.CompileLegacy(source, dialect)
		if err != nil {
			t.Fatal(err)
		}
		for range 300 {
			instant := r.Int64N(4e12) * 1000 // whole milliseconds, from 1970 to 2096
			written, err := p.Append(nil, instant, zone)
			text := string(written)
			if err != nil {
				t.Fatal(err)
			}
			if back, err := p.Parse(text, zone); err != nil || back != instant {
				t.Fatalf("%s: %q does not read back as %d: %v", source, text, instant, err)
			}
		}
	}
}

func FuzzLegacyPattern(f *testing.F) {
	f.Add("yyMMdd HH:mm a zzz", "460101 12:00 PM GMT+1:30", int64(0), uint8(0))
	f.Add("YYYY-ww-u ''S X", "-1-NaN-99999999999999999999", int64(1<<63-1), uint8(1))
	zone, _ := value.Zone("America/Los_Angeles")
	f.Fuzz(func(t *testing.T, source, text string, instant int64, dialect uint8) {
		p, err := datetime.CompileLegacy(source, datetime.Dialect(dialect%3))
		if err != nil {
			return
		}
		_, unwritten := p.Append(nil, instant, zone)
		_, unread := p.Parse(text, zone)
		for _, err := range []error{unwritten, unread} {
			if err != nil && diag.From(err).Code == diag.InternalError {
				t.Fatal(err)
			}
		}
	})
}
