package datetime_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/datetime"
	"github.com/incql/incql/ir/value"
)

func TestParseReadsWhatFormatWrites(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, source := range []string{
		"yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX", "yyyyMMddHHmmss SSSSSSSSS xxxx", "d MMMM y G, h:m:s.SSSSSS a OOOO",
		"y DDD[ kk][:mm:ss.SSSSSS] ZZZZZ",
	} {
		p, err := datetime.Compile(source, true)
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range []string{"UTC", "America/Los_Angeles", "Australia/Lord_Howe", "-03:30"} {
			zone, _ := value.Zone(id)
			for range 200 {
				instant := r.Int64N(3e17) - 6e16 // the years 68 to 9575
				written, err := p.Append(nil, instant, zone)
				text := string(written)
				if err != nil {
					t.Fatal(err)
				}
				if wall, named, err := p.Parse(text); err != nil || value.FromWall(wall, named) != instant {
					t.Fatalf("%s: %q does not read back as %d: %v", source, text, instant, err)
				}
			}
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX", "2026-01-31T12:00:00.5+01:00", int64(0))
	f.Add("d MMMM y G[, h:m a] VV zzzz OOOO", "1 May 5 BC", int64(-1e17))
	f.Add("''[[QQQQ]E", "'", int64(1<<63-1))
	zone, _ := value.Zone("Australia/Lord_Howe")
	f.Fuzz(func(t *testing.T, source, text string, instant int64) {
		check := func(err error) {
			if d, ok := errors.AsType[*diag.Diagnostic](err); ok && d.Code == diag.InternalError {
				t.Fatal(err)
			}
		}
		p, err := datetime.Compile(source, false)
		if check(err); err == nil {
			_, err = p.Append(nil, instant, zone)
			check(err)
		}
		p, err = datetime.Compile(source, true)
		if check(err); err == nil {
			_, _, err = p.Parse(text)
			check(err)
		}
	})
}
