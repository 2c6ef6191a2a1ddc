package spark

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/incql/incql/internal/xslices"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/formats"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/ir/profile"
	pb "github.com/incql/incql/ir/sparkpb"
	"github.com/incql/incql/ir/types"
)

const (
	keyPartitionTypes = "spark.sql.sources.partitionColumnTypeInference.enabled"
	keyCorruptRecord  = "spark.sql.columnNameOfCorruptRecord"
	keyTimeZone       = "spark.sql.session.timeZone"
	keySubstitute     = "spark.sql.variable.substitute"
	keyTimeType       = "spark.sql.timeType.enabled"
	keyOverwrite      = "spark.sql.sources.partitionOverwriteMode"
)

// pin is a config key, and the value that our SQL relies on.
type pin struct {
	profile.Key
	value string
	// isUsual says that a cluster with no value for the key behaves as if it had this one.
	isUsual bool
}

func (p pin) isMetBy(found string) bool {
	switch p.Name {
	case keyCorruptRecord:
		return found == p.value
	case keyTimeZone:
		return found == p.value || found == "Etc/UTC" && p.value == "UTC"
	}
	return strings.EqualFold(found, p.value)
}

// optionKeys stand behind options of readers and writers. Where a session has changed one, the plan carries the
// option or is refused.
var optionKeys = []profile.Key{
	{Name: keyCorruptRecord},
	{Name: keyPartitionTypes, On: onRead},
	{Name: "spark.sql.parquet.mergeSchema", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.parquet.binaryAsString", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.parquet.int96AsTimestamp", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.parquet.inferTimestampNTZ.enabled", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.legacy.parquet.nanosAsLong", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.parquet.reader.respectUnknownTypeAnnotation.enabled", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.parquet.datetimeRebaseModeInRead", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.parquet.int96RebaseModeInRead", On: onRead, Formats: ofParquet},
	{Name: "spark.sql.avro.datetimeRebaseModeInRead", On: onRead, Formats: []string{"avro"}},
}

var onRead, ofParquet = []string{"read"}, []string{"parquet"}

// pinsOf returns every key that could decide a result under some settings.
func pinsOf(with settings) []pin {
	byName := map[string]pin{}
	for _, key := range profile.FixedKeys() {
		byName[key.Name] = pin{Key: key, value: key.Default, isUsual: true}
	}
	for _, key := range optionKeys {
		byName[key.Name] = pin{Key: key, value: profile.Lookup(key.Name).Default, isUsual: true}
	}
	style := profile.Key{Name: profile.KeyBinaryStyle}
	byName[style.Name] = pin{Key: style, value: "HEX_DISCRETE", isUsual: true}
	overwrite := "STATIC"
	if with.dynamicOverwrite {
		overwrite = "DYNAMIC"
	}
	own := [][2]string{
		{keySubstitute, "false"}, {keyTimeType, "true"}, {keyOverwrite, overwrite}, {profile.KeyTimeParser, "CORRECTED"},
	}
	for _, pair := range append(own, with.config()...) {
		byName[pair[0]] = pin{Key: profile.Key{Name: pair[0]}, value: pair[1]}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b pin) int { return strings.Compare(a.Name, b.Name) })
}

// needs is what a request does, as far as that tells which keys it depends on.
type needs struct {
	reads, writes []string // formats
	overwrites    bool
	timeType      bool
	variables     bool // the SQL has a name that Spark would take for a variable
}

// textNeeds returns the needs of a statement that touches no rows.
func textNeeds(sql string) needs { return needs{variables: strings.Contains(sql, "${")} }

func readNeeds(source *plan.Source) needs {
	return needs{reads: []string{source.Format}, timeType: hasTime(source.Schema)}
}

// needsOf returns the needs of a plan and its SQL.
func needsOf(p *plan.Plan, sql string) needs {
	need := textNeeds(sql)
	for _, tree := range p.Trees() {
		plan.Walk(tree, func(node plan.Node) bool {
			switch n := node.(type) {
			case *plan.Read:
				need.reads = append(need.reads, n.Source.Format)
				need.timeType = need.timeType || hasTime(n.Source.Schema)
			case *plan.Local:
				need.timeType = need.timeType || hasTime(plan.Schema(n.Columns))
			case *plan.Values:
				need.timeType = need.timeType || hasTime(plan.Schema(n.Columns))
			case plan.Expr:
				need.timeType = need.timeType || hasTime(n.Type())
			}
			return true
		})
	}
	return need
}

func hasTime(t *types.Type) bool {
	return t != nil && t.Contains(func(part *types.Type) bool { return part.Kind == types.KindTime })
}

func (n needs) has(key profile.Key) bool {
	switch key.Name {
	case keySubstitute:
		return n.variables
	case keyTimeType:
		return n.timeType
	case keyOverwrite:
		return n.overwrites
	}
	// A view, a Delta table and the like may have files of any format behind them.
	applies := func(format string) bool {
		return key.Formats == nil || slices.Contains(key.Formats, format) || !formats.Named(format).Plain
	}
	return key.On == nil || slices.ContainsFunc(key.On, func(action string) bool {
		switch action {
		case "read":
			return slices.ContainsFunc(n.reads, applies)
		case "write":
			return slices.ContainsFunc(n.writes, applies)
		}
		return true
	})
}

// differing returns the pins whose values the session lacks, or will not tell.
func (s *session) differing(ctx context.Context, pins []pin) ([]pin, error) {
	keys := xslices.Map(pins, func(p pin) string { return p.Name })
	answer, err := s.config(ctx, &pb.ConfigRequest_Operation{
		OpType: &pb.ConfigRequest_Operation_GetOption{GetOption: &pb.ConfigRequest_GetOption{Keys: keys}},
	})
	switch {
	case isRefusal(err) && len(pins) == 1:
		return pins, nil
	case isRefusal(err): // one hidden key spoils the whole question
		left, err := s.differing(ctx, pins[:len(pins)/2])
		if err != nil {
			return nil, err
		}
		right, err := s.differing(ctx, pins[len(pins)/2:])
		return slices.Concat(left, right), err
	case err != nil:
		return nil, err
	}
	values := map[string]string{}
	for _, pair := range answer.GetPairs() {
		if pair.Value != nil {
			values[pair.GetKey()] = pair.GetValue()
		}
	}
	return slices.DeleteFunc(slices.Clone(pins), func(p pin) bool {
		if found, ok := values[p.Name]; ok {
			return p.isMetBy(found)
		}
		return p.isUsual
	}), nil
}

// isRefusal reports whether Spark itself has turned a request down, in a session that is still there.
func isRefusal(err error) bool {
	_, transient := isTransient(err)
	return errorInfo(err) != nil && !transient && !isSessionLost(err)
}

// configure sets the keys that a request needs and the session lacks, and no others: managed clusters refuse many.
func (s *session) configure(ctx context.Context, need needs) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		i := slices.IndexFunc(s.unset, func(p pin) bool { return need.has(p.Key) })
		if i < 0 {
			return nil
		}
		key, setting := s.unset[i].Name, s.unset[i].value
		set := &pb.ConfigRequest_Set{Pairs: []*pb.KeyValue{{Key: key, Value: &setting}}}
		_, err := s.config(ctx, &pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_Set{Set: set}})
		if isRefusal(err) {
			return diag.New(diag.IncqlUncovered, "the plan needs %s = %s, which the cluster does not let a session set: %s",
				key, setting, s.messageOf(err)).WithHint("set the key in the cluster's own configuration")
		}
		if err != nil {
			return err
		}
		s.unset = slices.Delete(s.unset, i, i+1)
	}
}

func (s *session) config(ctx context.Context, operation *pb.ConfigRequest_Operation) (*pb.ConfigResponse, error) {
	return s.Config(ctx, &pb.ConfigRequest{
		SessionId: s.id, ClientObservedServerSideSessionId: s.serverID, UserContext: s.user, ClientType: s.agent,
		Operation: operation,
	})
}
