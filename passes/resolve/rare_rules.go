package resolve

import (
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/function"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/passes/internal/bind"
)

// What the rules that few sessions set make of calls. Each is spelled out, so no later pass needs to know of it.

// withoutZone has the functions that stand in for others where TIMESTAMP means TIMESTAMP_NTZ.
var withoutZone = map[string]string{
	"to_timestamp": "to_timestamp_ntz", "try_to_timestamp": "to_timestamp_ntz",
	"make_timestamp": "make_timestamp_ntz", "try_make_timestamp": "try_make_timestamp_ntz",
}

// underRules returns what a bound call means in this session.
func (r *resolver) underRules(call *plan.Call) plan.Expr {
	var changed plan.Expr
	switch name := call.Function(); {
	case r.rules.WallTimestamps() && withoutZone[call.Name] != "":
		changed = r.wallTimestampCall(call)
	case r.rules.WallTimestamps() && strings.HasPrefix(name, "schema_of_") && !strings.Contains(name, "variant"):
		panic(diag.Unsupported("%s with %s set to TIMESTAMP_NTZ", name, profile.KeyTimestampType))
	case call.Result.Kind == types.KindBinary && name == "concat" && r.rules.ConcatAsText:
		changed = r.Call(name, r.asText(call.Args)...)
	case call.Result.Kind == types.KindBinary && name == "elt" && r.rules.EltAsText:
		changed = r.Call(name, append(call.Args[:1:1], r.asText(call.Args[1:])...)...)
	case name == "size" && !r.rules.SizeOfNull && !r.rules.ANSI:
		changed = r.Call("nullif", call, bind.Literal(types.Int, int64(-1)))
	default:
		return r.withDefaultCollation(call)
	}
	if changed != plan.Expr(call) {
		r.spelled[changed] = func() string { return r.namer.Name(call) }
	}
	return changed
}

func (r *resolver) asText(args []plan.Expr) []plan.Expr {
	return xslices.Map(args, func(arg plan.Expr) plan.Expr { return bind.Implicit(arg, types.String, r.Mode) })
}

func (r *resolver) wallTimestampCall(call *plan.Call) plan.Expr {
	const fields = 6
	name, args := withoutZone[call.Name], call.Args
	switch {
	case strings.Contains(name, "make_") && len(args) == fields+1: // the zone counts for nothing but its nulls
		return r.Call("when", r.Call("isnotnull", args[fields]), r.Call(name, args[:fields]...))
	case strings.Contains(name, "make_") && len(args) != fields: // that of a date keeps its type
		return call
	case call.Name != "try_to_timestamp":
		return r.Call(name, args...)
	case len(args) == 1:
		return bind.Cast(args[0], types.TimestampNTZ, r.Mode.With(plan.Try))
	}
	return r.In(r.Mode.With(plan.Legacy)).Call(name, args...)
}

// checkInferred refuses timestamps that were inferred from text, where Spark would infer the other type.
func (r *resolver) checkInferred(described *plan.Source) {
	for i, f := range described.Schema.Fields {
		isText := described.Partition(i) >= 0 || slices.Contains([]string{"csv", "json", "xml"}, described.Format)
		if isText && f.Type.Contains(func(t *types.Type) bool { return t.Kind == types.KindTimestamp }) {
			panic(diag.Unsupported("inferring the timestamps of `%s` with %s set to TIMESTAMP_NTZ",
				f.Name, profile.KeyTimestampType).
				WithHint("give a schema"))
		}
	}
}

func isTime(t *types.Type) bool { return t.Kind == types.KindTime }

// needsTimeType reports whether an expression is a cast to TIME or one of that type's own functions.
func needsTimeType(e plan.Expr) bool {
	switch n := e.(type) {
	case *plan.Cast:
		return isTime(n.To)
	case *plan.Call:
		takesTime := func(p function.Param) bool { return p.Type.Class == function.ClassTime }
		makesTimestamp := n.Result.IsDateTime() // which Spark does not count among them
		return n.Signature.Result.Class == function.ClassTime || !makesTimestamp &&
			slices.ContainsFunc(n.Signature.Params[:min(len(n.Args), len(n.Signature.Params))], takesTime)
	}
	return false
}

// requireTimeType raises unless the session has the type TIME. The native surfaces always do.
func (r *resolver) requireTimeType() {
	const key = "spark.sql.timeType.enabled"
	if isOn, _ := r.session.Profile.Get(key); isOn != "true" && r.session.Profile.Name != profile.Baseline {
		panic(diag.New(diag.UnsupportedTimeType, "the type TIME is turned off").WithHint("set %s to true", key))
	}
}
