package parquet

import (
	"sync"
	"time"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/text/rebase"
	"github.com/incql/incql/ir/types"
)

// sparkWriter is what a footer says of the Spark that wrote it. The version is empty for any other writer.
type sparkWriter struct {
	version, zone               string
	legacyDatetime, legacyInt96 bool
}

func writerOf(keys metadata.KeyValueMetadata) (w sparkWriter) {
	for _, pair := range keys {
		switch pair.Key {
		case rebase.VersionKey:
			w.version = pair.GetValue()
		case rebase.ZoneKey:
			w.zone = pair.GetValue()
		case rebase.LegacyKey:
			w.legacyDatetime = pair.IsSetValue()
		case sparkLegacyInt96Key:
			w.legacyInt96 = pair.IsSetValue()
		}
	}
	return w
}

// mode returns the calendar of a leaf that is read as a type. Spark compares the versions as text.
func (b binder) mode(n *node, want *types.Type) rebase.Mode {
	isInstant := n.physical != pq.Types.Int32
	// TIMESTAMP_NTZ is younger than the legacy calendar.
	if !want.IsDateTime() || isInstant && want.Kind == types.KindTimestampNTZ {
		return rebase.Corrected
	}
	given, since, marked := b.datetimeMode, "3.0.0", b.writer.legacyDatetime
	if n.physical == pq.Types.Int96 {
		given, since, marked = b.int96Mode, "3.1.0", b.writer.legacyInt96
	}
	switch {
	case b.writer.version == "":
		return given
	case b.writer.version < since || marked:
		return rebase.Legacy
	}
	return rebase.Corrected
}

// rebaser returns the function that takes a leaf's days or microseconds to Spark's calendar.
func (b binder) rebaser(n *node, want *types.Type) func(int64) int64 {
	mode, isDate := b.mode(n, want), n.physical == pq.Types.Int32
	zone := sync.OnceValue(func() *time.Location { return rebase.Zone(b.writer.zone, b.name) })
	return func(count int64) int64 {
		switch {
		case mode == rebase.Corrected,
			isDate && count >= rebase.FirstModernDate, !isDate && count >= rebase.FirstModernInstant:
			return count
		case mode == rebase.Exception:
			panic(b.ancient(n))
		case isDate:
			return rebase.Date(count)
		}
		return rebase.Instant(count, zone())
	}
}

func (b binder) ancient(n *node) *diag.Diagnostic {
	option := "datetimeRebaseMode"
	if n.physical == pq.Types.Int96 {
		option = "int96RebaseMode"
	}
	return diag.New(diag.InconsistentBehaviorCrossVersionReadAncientDatetime,
		"%s holds in %s a date before 1582-10-15 or a timestamp before 1900, and does not say in which calendar",
		b.name, types.QuoteName(n.path)).
		WithHint("set the option %s to LEGACY if Spark 2 or Hive wrote the file, and else to CORRECTED", option)
}
