package value

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestRememberedOffsetsAreTheZones(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, id := range []string{"America/New_York", "Australia/Lord_Howe", "Africa/Casablanca", "Pacific/Apia", "+05:30"} {
		zone, _ := Zone(id)
		for range 3000 {
			instant := r.Int64N(8e15) - 3e15
			if _, next := time.UnixMicro(instant).In(zone).ZoneBounds(); !next.IsZero() {
				instant = next.UnixMicro()
			}
			for _, at := range []int64{instant - 1, instant, instant + r.Int64N(4*MicrosPerDay) - 2*MicrosPerDay} {
				if got, want := offsetAt(at, zone), lookUpOffset(at, zone); got != want {
					t.Fatalf("%s at %d: got %d, want %d", id, at, got, want)
				}
			}
		}
	}
}

func TestPlainNumbersAreReadAndWrittenAsAnyOther(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		x := float64(r.Int64N(int64(math.Pow10(r.IntN(19))))) / math.Pow10(r.IntN(6))
		text := strconv.FormatFloat(x, 'f', r.IntN(8)-1, 64)
		want, _ := strconv.ParseFloat("-"+text, 64)
		if got, ok := ParseFloat("-"+text, 64); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("-%s is read as %v", text, got)
		}
		if n := int64(x) - 5; string(AppendInt(nil, n)) != strconv.FormatInt(n, 10) {
			t.Fatalf("%d is written as %s", n, AppendInt(nil, n))
		}
		shortest := strconv.FormatFloat(x, 'f', -1, 64)
		if !strings.Contains(shortest, ".") {
			shortest += ".0"
		}
		if got := FormatFloat(x, 64); printsPlainly(x) && got != shortest {
			t.Fatalf("%s is written as %s", shortest, got)
		}
	}
}

func TestTimestampsAreWrittenAsGoWritesThem(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 10_000 {
		unit := int64(math.Pow10(r.IntN(8)))
		wall := (r.Int64N(3e17) - 6e16) / unit * unit
		if got, want := FormatTimestamp(wall), time.UnixMicro(wall).UTC().Format("2006-01-02 15:04:05.999999"); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
