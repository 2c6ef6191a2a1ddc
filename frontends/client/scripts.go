package client

import (
	"errors"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
	"github.com/incql/incql/ir/session"
	"github.com/incql/incql/ir/types"
	"github.com/incql/incql/ir/value"
)

// scriptRun is one run of a SQL script. Each of its statements is a request of its own, with its own evidence.
type scriptRun struct {
	*Request
	locals *session.Scope
	// result is that of the last query.
	result *Table
	// isBlind says that there are no rows to decide by. Then every statement is analyzed once.
	isBlind bool
}

// jump is LEAVE or ITERATE on its way to its label.
type jump struct{ *ingress.Jump }

func (j jump) Error() string { return "a jump to " + j.Label }

func (r *Request) runScript(script *ingress.Block) (*Table, error) {
	_, runs := r.executor.(running)
	if r.isPreview {
		return nil, diag.Unsupported("the schema of a script that has not run")
	}
	run := &scriptRun{Request: r, result: noOutput(), isBlind: !runs}
	err := run.step(script)
	return run.result, err
}

func (s *scriptRun) steps(steps []ingress.Command) error {
	for _, step := range steps {
		if err := s.step(step); err != nil {
			return err
		}
	}
	return nil
}

func (s *scriptRun) step(step ingress.Command) error {
	if s.ctx.Err() != nil {
		return diag.Interrupted(s.ctx)
	}
	switch c := step.(type) {
	case *ingress.Block:
		return s.block(c)
	case *ingress.Choose:
		return s.choose(c)
	case *ingress.Loop:
		return s.loop(c)
	case *ingress.ForEach:
		return s.forEach(c)
	case *ingress.Jump:
		if s.isBlind {
			return nil
		}
		return jump{c}
	}
	output, isQuery, err := s.statement(step.(*ingress.Statement))
	if isQuery && err == nil {
		s.result = output
	}
	return err
}

// enter opens a scope of variables. The caller runs the result to close it.
func (s *scriptRun) enter(label string) (leave func()) {
	outer := s.locals
	s.locals = &session.Scope{Label: label, Variables: map[string]*session.Variable{}, Outer: outer}
	return func() { s.locals = outer }
}

func (s *scriptRun) block(block *ingress.Block) error {
	defer s.enter(block.Label)()
	err := s.steps(block.Steps)
	if j, isJump := errors.AsType[jump](err); isJump {
		if j.Label == block.Label {
			return nil
		}
		return err
	}
	if s.isBlind && err == nil {
		for _, handler := range block.Handlers {
			if err := s.block(handler.Body); err != nil {
				return err
			}
		}
	}
	if err == nil || s.isBlind {
		return err
	}
	if handler := handlerOf(block, diag.From(err)); handler != nil && s.ctx.Err() == nil {
		return s.block(handler.Body)
	}
	return err
}

// handlerOf returns the block's most exact handler for an error, or nil.
// None takes a refusal or a fault of ours, since Spark would have gone on there.
func handlerOf(block *ingress.Block, d *diag.Diagnostic) *ingress.Handler {
	if d.IsRefusal() || d.Code == diag.InternalError {
		return nil
	}
	condition := string(d.Code)
	class, _, _ := strings.Cut(condition, ".")
	for _, takes := range []func(*ingress.Handler) bool{
		func(h *ingress.Handler) bool { return slices.Contains(h.Conditions, condition) },
		func(h *ingress.Handler) bool { return slices.Contains(h.Conditions, class) },
		func(h *ingress.Handler) bool { return slices.Contains(h.States, d.SQLState) },
		func(h *ingress.Handler) bool { return h.NotFound && strings.HasPrefix(d.SQLState, "02") },
		func(h *ingress.Handler) bool {
			return h.AnyError && !strings.HasPrefix(d.SQLState, "02") && !strings.HasPrefix(d.SQLState, "XX")
		},
	} {
		if i := slices.IndexFunc(block.Handlers, takes); i >= 0 {
			return block.Handlers[i]
		}
	}
	return nil
}

func (s *scriptRun) choose(choose *ingress.Choose) (err error) {
	var subject ingress.Expr
	if choose.Subject != nil {
		if subject, err = s.value(choose.Subject); err != nil {
			return err
		}
	}
	for _, branch := range choose.Branches {
		condition := branch.Condition
		if subject != nil && condition != nil {
			condition = ingress.Builtin(condition.Info().Origin, "=", subject, condition)
		}
		holds, err := s.holds(condition, true)
		if err == nil && (holds || s.isBlind) {
			err = s.steps(branch.Steps)
		}
		if err != nil || holds && !s.isBlind {
			return err
		}
	}
	return nil
}

func (s *scriptRun) loop(loop *ingress.Loop) error {
	for {
		if goesOn, err := s.holds(loop.While, true); err != nil || !goesOn && !s.isBlind {
			return err
		}
		if goesOn, err := s.round(loop.Label, loop.Steps); !goesOn {
			return err
		}
		if ends, err := s.holds(loop.Until, false); err != nil || ends || s.isBlind {
			return err
		}
	}
}

// round runs the steps of a loop once.
func (s *scriptRun) round(label string, steps []ingress.Command) (goesOn bool, _ error) {
	err := s.steps(steps)
	if j, isJump := errors.AsType[jump](err); isJump && j.Label == label {
		return j.Iterate, nil
	}
	return err == nil, err
}

func (s *scriptRun) forEach(each *ingress.ForEach) error {
	table, _, err := s.statement(each.Query)
	if err != nil {
		return err
	}
	rows := table.Rows
	if s.isBlind {
		rows = [][]value.Value{make([]value.Value, len(table.Schema.Fields))}
	}
	defer s.enter(each.Name)()
	for _, row := range rows {
		for i, f := range table.Schema.Fields {
			s.locals.Variables[strings.ToLower(f.Name)] = &session.Variable{
				Name: f.Name, Type: f.Type, Value: row[i], Default: &ingress.Literal{Type: f.Type},
			}
		}
		if goesOn, err := s.round(each.Label, each.Steps); !goesOn {
			return err
		}
	}
	return nil
}

// holds evaluates a condition, for which null is false.
func (s *scriptRun) holds(condition ingress.Expr, ifAbsent bool) (bool, error) {
	if condition == nil {
		return ifAbsent, nil
	}
	literal, err := s.value(condition)
	if err != nil {
		return false, err
	}
	if kind := literal.Type.Kind; kind != types.KindBoolean && kind != types.KindUnknown {
		return false, diag.New(diag.InvalidBooleanStatement, "the condition has the type %s, not BOOLEAN", literal.Type.SQL()).
			At(condition.Info().Origin)
	}
	return literal.Value == true, nil
}

func (s *scriptRun) value(e ingress.Expr) (*ingress.Literal, error) {
	table, _, err := s.request(func(*Request) (*ingress.Plan, error) {
		query := *s.Unit.Ingress
		query.Root = ingress.SelectOf(e)
		return &query, nil
	})
	if err != nil {
		return nil, err
	}
	literal := &ingress.Literal{Meta: ingress.Meta{Origin: e.Info().Origin}, Type: table.Schema.Fields[0].Type}
	if len(table.Rows) > 0 {
		literal.Value = table.Rows[0][0]
	}
	return literal, nil
}

func (s *scriptRun) statement(statement *ingress.Statement) (_ *Table, isQuery bool, _ error) {
	return s.request(func(r *Request) (*ingress.Plan, error) { return statement.Text.Decode(r.evaluateName) })
}

// request runs a part of the script, which sees its variables.
func (s *scriptRun) request(decode Decoder) (_ *Table, isQuery bool, err error) {
	withLocals := func(r *Request) (*ingress.Plan, error) {
		r.Unit.Session.Locals = s.locals
		decoded, err := decode(r)
		if err == nil && outlives(decoded.Root) {
			r.Unit.Session.Locals = nil
		}
		return decoded, err
	}
	var r *Request
	table := &Table{}
	if _, isIdle := s.executor.(analysisOnly); isIdle {
		r, err = s.session.Compile(s.ctx, withLocals)
	} else {
		start := func(r *Request) error {
			table.Schema = r.Schema()
			return nil
		}
		r, err = s.session.Run(s.ctx, withLocals, Receiver{Start: start, Batch: table.Add})
	}
	if err != nil {
		return nil, false, r.Err
	}
	table.Schema = r.Schema()
	_, isImmediate := r.command.(*ingress.ExecuteImmediate)
	return table, r.command == nil || isImmediate && len(table.Schema.Fields) > 0, nil
}

// outlives reports whether a statement defines something that is used after the script's variables are gone.
func outlives(root ingress.Node) bool {
	return root.NodeKind() == ingress.KindCreateView || root.NodeKind() == ingress.KindCreateFunction
}
