package substrait_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	lowering "github.com/incql/incql/backends/substrait"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/frontends/substrait"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/limit"
)

// samples are the examples, and the plans of queries that use our extension.
func samples(t testing.TB, session *client.Session) (plans []string) {
	for _, e := range slices.Concat(functionExamples(), relationExamples()) {
		plans = append(plans, binary(t, parse(t, e.plan)))
	}
	for _, query := range statements(`SELECT * FROM range(3) LATERAL VIEW OUTER posexplode(array(id, 1)) v;
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r;
SELECT * FROM range(2) a, LATERAL (SELECT id FROM range(5) WHERE id > a.id);
SELECT to_json(named_struct('k', id, 'm', map(1, array(1.5)), 'i', INTERVAL 1 DAY)), parse_json('1') FROM range(2);
SELECT sum(id) OVER (ORDER BY id / 2 RANGE 0.5 PRECEDING), filter(array(id), x -> x IN (1, 2)) FROM range(3);
SELECT id, percentile_cont(0.5) WITHIN GROUP (ORDER BY id), grouping(id) FROM range(3) GROUP BY ROLLUP(id);
SELECT (SELECT max(id) FROM range(2)) FROM range(3) WHERE id IN (SELECT id FROM range(2))`) {
		request, err := session.Compile(t.Context(), query, lowering.Pass)
		if err != nil {
			t.Fatal(err)
		}
		plans = append(plans, string(encode(t, request.Unit)))
	}
	return plans
}

// survive takes a plan through all passes, which may refuse it and must not break.
func survive(t *testing.T, session *client.Session, plan []byte) (accepted bool) {
	substrait.Is(plan)
	_, err := session.Compile(t.Context(), substrait.Plan("plan", plan), lowering.Pass)
	if err != nil && diag.From(err).Code == diag.InternalError {
		t.Errorf("%.300v: %q", err, plan)
	}
	return err == nil
}

func FuzzPlan(f *testing.F) {
	session := newWorkspace(f, nil).NewSession("")
	for _, plan := range samples(f, session) {
		f.Add([]byte(plan))
	}
	f.Add([]byte(strings.ReplaceAll(planOf(1, valueOf(equal(null, null))), "Urn", "Uri")))
	f.Fuzz(func(t *testing.T, plan []byte) { survive(t, session, plan) })
}

func messagesIn(m protoreflect.Message) []protoreflect.Message {
	all := []protoreflect.Message{m}
	for i := range m.Descriptor().Fields().Len() {
		switch field := m.Descriptor().Fields().Get(i); {
		case field.Message() == nil || !m.Has(field):
		case field.IsList():
			for j := range m.Get(field).List().Len() {
				all = append(all, messagesIn(m.Get(field).List().Get(j).Message())...)
			}
		default:
			all = append(all, messagesIn(m.Get(field).Message())...)
		}
	}
	return all
}

// damage changes one field of a message, or puts another message of its type in its place.
func damage(random *rand.Rand, m protoreflect.Message, donors map[protoreflect.FullName][]protoreflect.Message) {
	fields := m.Descriptor().Fields()
	if others := donors[m.Descriptor().FullName()]; len(others) > 0 && (fields.Len() == 0 || random.IntN(2) == 0) {
		proto.Reset(m.Interface())
		proto.Merge(m.Interface(), others[random.IntN(len(others))].Interface())
		return
	} else if fields.Len() == 0 {
		return
	}
	switch field, n := fields.Get(random.IntN(fields.Len())), random.Int32N(8)-1; {
	case field.IsList() && m.Has(field):
		m.Mutable(field).List().Truncate(m.Get(field).List().Len() - 1)
	case field.IsList():
		m.Mutable(field).List().Append(m.Mutable(field).List().NewElement())
	case field.Kind() == protoreflect.Int32Kind:
		m.Set(field, protoreflect.ValueOfInt32(n))
	case field.Kind() == protoreflect.Uint32Kind:
		m.Set(field, protoreflect.ValueOfUint32(uint32(n)))
	case field.Kind() == protoreflect.EnumKind:
		m.Set(field, protoreflect.ValueOfEnum(protoreflect.EnumNumber(n)))
	case m.Has(field):
		m.Clear(field)
	default:
		m.Set(field, m.NewField(field))
	}
}

func TestDamagedPlansAreRefusedOrAnalyzed(t *testing.T) {
	const rounds = 20_000
	session, random := newWorkspace(t, nil).NewSession(""), rand.New(rand.NewPCG(1, 2))
	donors := map[protoreflect.FullName][]protoreflect.Message{}
	var plans []proto.Message
	for _, encoded := range samples(t, session) {
		plan := parse(t, "{}")
		if err := proto.Unmarshal([]byte(encoded), plan); err != nil {
			t.Fatal(err)
		}
		plans = append(plans, plan)
		for _, m := range messagesIn(plan.ProtoReflect()) {
			donors[m.Descriptor().FullName()] = append(donors[m.Descriptor().FullName()], m)
		}
	}
	accepted := 0
	for range rounds {
		plan := proto.Clone(plans[random.IntN(len(plans))])
		for range 1 + random.IntN(2) {
			parts := messagesIn(plan.ProtoReflect())
			damage(random, parts[random.IntN(len(parts))], donors)
		}
		encoded := []byte(binary(t, plan))
		if survive(t, session, encoded) {
			accepted++
		}
		survive(t, session, encoded[:random.IntN(len(encoded)+1)])
	}
	if accepted < rounds/10 {
		t.Errorf("only %d plans got as far as analysis", accepted)
	}
}

func TestLargePlansMeetTheLimits(t *testing.T) {
	limits := &limit.Set{}
	limits.Values[limit.Depth], limits.Values[limit.Nodes], limits.Values[limit.PlanBytes] = 50, 2000, 1<<20
	session := client.NewWorkspace(client.Options{Limits: limits}).NewSession("")
	var chain []string
	for i := range 100 {
		chain = append(chain, fmt.Sprintf(`{"reference": {"subtreeOrdinal": %d}}`, i+1))
	}
	doubled := field(0)
	for range 8 {
		clause := `{"if": {"i32": 0}, "then": ` + number(1) + `}`
		doubled = `{"switchExpression": {"match": ` + doubled + `, "ifs": ` + list(clause, clause, clause) + `}}`
	}
	for _, e := range []example{
		{planOf(1, strings.Repeat(`{"fetch": {"input": `, 500)+readU+strings.Repeat("}}", 500)), "--max-depth"},
		{planOf(1, `{"reference": {}}`, append(chain, readU)...), "--max-depth"},
		{planOf(1, numbers(make([]int, 5000)...)), "--max-nodes"},
		{planOf(1, valueOf(doubled)), "--max-nodes"},
		{planOf(1, valueOf(text(strings.Repeat("x", 1<<20)))), "--max-plan-size"},
	} {
		for _, plan := range []string{e.plan, binary(t, parse(t, e.plan))} {
			_, err := session.Resolve(t.Context(), substrait.Plan("plan", []byte(plan)))
			if err == nil || diag.From(err).Code != diag.IncqlLimit || !strings.Contains(diag.From(err).Hint, e.want) {
				t.Errorf("want %s, got %v", e.want, err)
			}
		}
	}
}
