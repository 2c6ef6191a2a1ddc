package spark

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
)

// settings are the rules of a mode that Spark takes from its session, and not from an expression.
type settings struct {
	legacy, precisionLoss, lastKeyWins, caseSensitive bool
	legacyTime                                        bool
	dynamicOverwrite                                  bool   // of a write
	recursionRows                                     string // the row limit, if the query is recursive
	timeZone, binaryStyle                             string
}

var defaultSettings = settings{precisionLoss: true, timeZone: "UTC"}

func settingsOf(m *plan.Mode) settings {
	return settings{
		legacy: m.LegacySession, precisionLoss: m.PrecisionLoss, lastKeyWins: m.LastKeyWins,
		caseSensitive: m.CaseSensitive, legacyTime: m.LegacyTime, timeZone: m.TimeZone,
		binaryStyle: string(m.BinaryStyle),
	}
}

func (s settings) config() [][2]string {
	duplicates := "EXCEPTION"
	if s.lastKeyWins {
		duplicates = "LAST_WIN"
	}
	config := [][2]string{
		{"spark.sql.ansi.enabled", strconv.FormatBool(!s.legacy)},
		{keyTimeZone, s.timeZone},
		{"spark.sql.decimalOperations.allowPrecisionLoss", strconv.FormatBool(s.precisionLoss)},
		{"spark.sql.mapKeyDedupPolicy", duplicates},
		{"spark.sql.caseSensitive", strconv.FormatBool(s.caseSensitive)},
	}
	if s.legacyTime {
		config = append(config, [2]string{profile.KeyTimeParser, "LEGACY"})
	}
	if s.binaryStyle != "" {
		config = append(config, [2]string{profile.KeyBinaryStyle, s.binaryStyle})
	}
	if s.recursionRows != "" {
		config = append(config, [2]string{"spark.sql.cteRecursionRowLimit", s.recursionRows})
	}
	return config
}

// observed implements backends.Configured for the programs of an adapter.
func (a *Adapter) observed(with settings) (version string, rules []evidence.ObservedRule) {
	if told := a.clusterVersion.Load(); told != nil {
		version = *told
	}
	return version, backends.RulesOf(&plan.Mode{
		LegacySession: with.legacy, PrecisionLoss: with.precisionLoss, LastKeyWins: with.lastKeyWins,
		CaseSensitive: with.caseSensitive, LegacyTime: with.legacyTime, TimeZone: with.timeZone,
	})
}

// outermostSettings returns the settings of the query itself. A view in it may have been written under others.
func outermostSettings(p *plan.Plan) settings {
	var found *plan.Mode
	var cached *settings
	for _, tree := range slices.Backward(p.Trees()) {
		for queue := []plan.Node{tree}; len(queue) > 0 && found == nil; queue = queue[1:] {
			found = backends.ModeOf(queue[0])
			if rows := keptOf(queue[0]); rows != nil && cached == nil {
				cached = &rows.own
			}
			queue[0].EachChild(func(child plan.Node) { queue = append(queue, child) })
		}
	}
	if found == nil {
		return *cmp.Or(cached, &defaultSettings)
	}
	return settingsOf(found)
}

// suits reports whether Spark, in the query's session, gives a call or a cast the meaning that its mode does.
func (g *generator) suits(e plan.Expr) bool {
	mode := backends.ModeOf(e)
	if mode == nil {
		return true
	}
	same, usual := settingsOf(mode) == g.query.settings, mode.Errors == mode.Session().Errors
	if call, ok := e.(*plan.Call); ok {
		return same && (usual || call.Signature.Is(function.Try)) || call.Signature.Is(function.Comparison|function.Modeless)
	}
	cast := e.(*plan.Cast)
	return same && (usual || mode.Errors == plan.Try) || cannotFail(cast.Input.Type(), cast.To)
}
