package sql

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/ingress"
)

// script reads BEGIN ... END. The parser's tokens are those up to the next semicolon.
type script struct {
	*parser
	// labels has, for each label around the current statement, whether it is a loop's.
	labels map[string]bool
	// conditions has the SQLSTATE of each declared condition in scope.
	conditions map[string]string
}

// script: BEGIN (NOT ATOMIC)? body END
func (p *parser) script() *ingress.Block {
	p.use("sql_scripting", p.at)
	isRead := false
	defer func() {
		if !isRead { // what is left of it must not be taken for statements of their own
			p.lexer.at = len(p.lexer.text)
		}
	}()
	s := &script{parser: p, labels: map[string]bool{}, conditions: map[string]string{}}
	start := p.peek().start
	block := s.block("")
	block.Origin, isRead = s.from(start), true
	return block
}

// from is the text from an offset to the last token read.
func (s *script) from(start int32) diag.Origin {
	return diag.Origin{Source: s.lexer.source, Start: start, End: s.tokens[max(s.at-1, 0)].end}
}

// semicolon moves past the end of a statement.
func (s *script) semicolon() {
	if s.peek().kind != tokenEnd || s.lexer.byteAt(s.lexer.at) != ';' {
		s.expected("';'")
	}
	s.lexer.at++
	s.tokens, s.at = s.lexer.statement(s.Rules, s.Limits), 0
}

// block: BEGIN (NOT ATOMIC)? (declaration ';')* (step ';')* END
func (s *script) block(label string) *ingress.Block {
	s.expect("BEGIN")
	s.accept("NOT", "ATOMIC")
	outer := s.conditions
	s.conditions = maps.Clone(outer)
	block, own := &ingress.Block{Label: label}, map[string]bool{}
	for ; s.is("DECLARE"); s.semicolon() {
		switch {
		case s.ahead(2).key == "HANDLER":
			block.Handlers = append(block.Handlers, s.handler(block.Handlers))
		case block.Handlers != nil && s.ahead(2).key == "CONDITION":
			s.fail(s.at, diag.InvalidErrorConditionDeclarationNotAtStartOfCompoundStatement, "conditions come before handlers")
		case block.Handlers != nil:
			s.fail(s.at, diag.InvalidVariableDeclarationOnlyAtBeginning, "variables come before handlers")
		case s.ahead(2).key == "CONDITION":
			s.condition(own)
		default:
			block.Steps = append(block.Steps, s.plain())
		}
	}
	if !s.is("END") {
		block.Steps = append(block.Steps, s.steps()...)
	}
	s.expect("END")
	s.conditions = outer
	return block
}

// condition: DECLARE name CONDITION (FOR SQLSTATE VALUE? string)?
func (s *script) condition(own map[string]bool) {
	const userDefined = "45000"
	s.expect("DECLARE")
	name := strings.ToUpper(s.name())
	if own[name] {
		s.fail(s.at-1, diag.DuplicateConditionInScope, "the condition %s is declared twice", name)
	}
	s.expect("CONDITION")
	own[name], s.conditions[name] = true, userDefined
	if s.accept("FOR") {
		s.conditions[name] = s.sqlState()
	}
}

var validState = regexp.MustCompile(`^[A-Z0-9]{5}$`)

// sqlState: SQLSTATE VALUE? string
func (s *script) sqlState() string {
	s.expect("SQLSTATE")
	s.accept("VALUE")
	state := strings.ToUpper(s.stringValue())
	if !validState.MatchString(state) || slices.Contains([]string{"00", "01", "XX"}, state[:2]) {
		s.fail(s.at-1, diag.InvalidSqlstate, "%q is no SQLSTATE of an error", state)
	}
	return state
}

// handler: DECLARE EXIT HANDLER FOR (SQLEXCEPTION | NOT FOUND | sqlState | path), ... (block | statement)
func (s *script) handler(earlier []*ingress.Handler) *ingress.Handler {
	start := s.peek().start
	s.expect("DECLARE")
	if s.expectAny("EXIT", "CONTINUE") == "CONTINUE" {
		s.fail(s.at-1, diag.UnsupportedFeatureContinueExceptionHandler, "a handler cannot CONTINUE; declare it with EXIT")
	}
	s.expect("HANDLER", "FOR")
	h := &ingress.Handler{}
	count := len(list(s.parser, func() *ingress.Handler { return s.trigger(h) }))
	if count > 1 && (h.AnyError && count > 2 || h.NotFound && count > 2 || h.AnyError != h.NotFound) {
		s.fail(s.at-1, diag.InvalidHandlerDeclarationInvalidConditionCombination,
			"SQLEXCEPTION and NOT FOUND do not go with other conditions")
	}
	for _, other := range earlier {
		if h.AnyError && other.AnyError || h.NotFound && other.NotFound ||
			shares(h.Conditions, other.Conditions) || shares(h.States, other.States) {
			s.fail(s.at-1, diag.DuplicateExceptionHandlerCondition, "an earlier handler of the block has this condition")
		}
	}
	labels := s.labels
	s.labels = map[string]bool{} // it cannot jump out
	if s.is("BEGIN") || s.atLabel() {
		h.Body, _ = s.step().(*ingress.Block)
	} else {
		h.Body = &ingress.Block{Steps: []ingress.Command{s.plain()}}
	}
	if h.Body == nil {
		s.fail(s.at-1, diag.ParseSyntaxError, "a handler is a block or a plain statement")
	}
	s.labels, h.Origin = labels, s.from(start)
	return h
}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return slices.Contains(b, word) })
}

// trigger adds one condition to a handler.
func (s *script) trigger(h *ingress.Handler) *ingress.Handler {
	switch {
	case s.accept("SQLEXCEPTION"):
		h.AnyError = true
	case s.accept("NOT", "FOUND"):
		h.NotFound = true
	case s.is("SQLSTATE"):
		h.States = append(h.States, s.sqlState())
	default:
		start := s.at
		name := strings.ToUpper(strings.Join(s.path(), "."))
		if _, isDeclared := s.conditions[name]; !isDeclared && !diag.IsCondition(name) {
			panic(diag.Unsupported("a handler for %s, which IncQL never raises,", name).
				WithHint("use SQLSTATE or SQLEXCEPTION").At(s.span(start)))
		}
		h.Conditions = append(h.Conditions, name)
	}
	return h
}

// steps: (step ';')+
func (s *script) steps() (steps []ingress.Command) {
	for steps == nil || !slices.Contains([]string{"END", "ELSE", "ELSEIF", "WHEN", "UNTIL"}, s.peek().key) {
		steps = append(steps, s.step())
		s.semicolon()
	}
	return steps
}

func (s *script) atLabel() bool {
	return s.peek().isName() && s.ahead(1).key == ":" && s.ahead(2).kind == tokenWord && isLabelled(s.ahead(2).key)
}

func isLabelled(word string) bool {
	return word == "BEGIN" || word == "WHILE" || word == "REPEAT" || word == "LOOP" || word == "FOR"
}

// step: (name ':')? (block | loop) name? | choice | (LEAVE | ITERATE) name | statement
func (s *script) step() (step ingress.Command) {
	defer s.restore(s.depth)
	s.deepen()
	start := s.peek().start
	switch key := s.peek().key; {
	case s.atLabel() || isLabelled(key):
		step = s.labelled()
	case key == "IF" || key == "CASE":
		step = s.choice()
	case key == "LEAVE" || key == "ITERATE":
		step = s.jump()
	case key == "DECLARE" && s.ahead(2).key == "HANDLER":
		s.fail(s.at, diag.InvalidHandlerDeclarationWrongPlaceOfDeclaration, "a handler comes at the start of a block")
	case key == "DECLARE":
		s.fail(s.at, diag.InvalidVariableDeclarationOnlyAtBeginning, "DECLARE comes at the start of a block")
	default:
		return s.plain()
	}
	step.Info().Origin = s.from(start)
	return step
}

func (s *script) labelled() (step ingress.Command) {
	label := ""
	if s.atLabel() {
		label = strings.ToLower(s.name())
		if _, isTaken := s.labels[label]; isTaken {
			s.fail(s.at-1, diag.LabelOrForVariableAlreadyExists, "the label %s is in use", label)
		}
		if label == "builtin" || label == "session" || strings.HasPrefix(label, "sys") {
			s.fail(s.at-1, diag.LabelOrForVariableNameForbidden, "a label cannot be called %s", label)
		}
		s.next()
		s.labels[label] = !s.is("BEGIN")
		defer delete(s.labels, label)
	}
	if s.is("BEGIN") {
		step = s.block(label)
	} else {
		step = s.loop(label)
	}
	if !s.peek().isName() {
		return step
	}
	switch closing := strings.ToLower(s.name()); {
	case label == "":
		s.fail(s.at-1, diag.EndLabelWithoutBeginLabel, "the label %s closes nothing", closing)
	case closing != label:
		s.fail(s.at-1, diag.LabelsMismatch, "the label %s is closed by %s", label, closing)
	}
	return step
}

// loop: WHILE expr DO steps END WHILE | REPEAT steps UNTIL expr END REPEAT | LOOP steps END LOOP |
// FOR (name AS)? query DO steps END FOR
func (s *script) loop(label string) ingress.Command {
	kind, loop := s.next().key, &ingress.Loop{Label: label}
	switch kind {
	case "FOR":
		return s.forEach(label)
	case "WHILE":
		loop.While = s.test()
		s.expect("DO")
	}
	loop.Steps = s.steps()
	if kind == "REPEAT" {
		s.expect("UNTIL")
		loop.Until = s.test()
	}
	s.expect("END", kind)
	return loop
}

func (s *script) forEach(label string) ingress.Command {
	each := &ingress.ForEach{Label: label}
	if s.ahead(1).key == "AS" {
		each.Name = strings.ToLower(s.name())
		s.next()
	}
	start := s.at
	for ; !s.is("DO") || s.tokens[s.at-1].key == "."; s.next() {
		if s.is("(") {
			s.at = int(s.peek().link)
		}
		if s.peek().kind == tokenEnd {
			s.expected("'DO'")
		}
	}
	var root ingress.Node
	each.Query, root = s.deferred(start)
	if _, isQuery := root.(ingress.Relation); !isQuery {
		s.fail(start, diag.ParseSyntaxError, "FOR takes a query")
	}
	s.expect("DO")
	each.Steps = s.steps()
	s.expect("END", "FOR")
	return each
}

// test reads a condition, or the subject of CASE. Its variables have no values yet, to make names of.
func (s *script) test() ingress.Expr {
	evaluate := s.Evaluate
	defer func() { s.Evaluate = evaluate }()
	s.Evaluate = nil
	return s.expr()
}

// choice: IF expr THEN steps (ELSEIF expr THEN steps)* (ELSE steps)? END IF |
// CASE expr? (WHEN expr THEN steps)+ (ELSE steps)? END CASE
func (s *script) choice() ingress.Command {
	kind, further, choose := s.next().key, "ELSEIF", &ingress.Choose{}
	if kind == "CASE" {
		if further = "WHEN"; !s.is(further) {
			choose.Subject = s.test()
		}
		s.expect(further)
	}
	for more := true; more; more = s.accept(further) {
		condition := s.test()
		s.expect("THEN")
		choose.Branches = append(choose.Branches, &ingress.Branch{Condition: condition, Steps: s.steps()})
	}
	if s.accept("ELSE") {
		choose.Branches = append(choose.Branches, &ingress.Branch{Steps: s.steps()})
	}
	s.expect("END", kind)
	return choose
}

func (s *script) jump() ingress.Command {
	jump := &ingress.Jump{Iterate: s.next().key == "ITERATE", Label: strings.ToLower(s.name())}
	switch isLoop, exists := s.labels[jump.Label]; {
	case !exists:
		s.fail(s.at-1, diag.InvalidLabelUsageDoesNotExist, "no block or loop around here has the label %s", jump.Label)
	case jump.Iterate && !isLoop:
		s.fail(s.at-1, diag.InvalidLabelUsageIterateInCompound, "ITERATE needs a loop, and %s is a block", jump.Label)
	}
	return jump
}

// plain reads a statement that could also stand alone.
func (s *script) plain() *ingress.Statement {
	start := s.at
	if s.peek().kind == tokenEnd {
		s.expected("a statement")
	}
	s.skipRest()
	statement, root := s.deferred(start)
	switch c := root.(type) {
	case *ingress.DeclareVariable:
		if c.Replace {
			s.fail(start, diag.InvalidVariableDeclarationReplaceLocalVariable, "a variable of a script cannot be replaced")
		}
		if slices.ContainsFunc(c.Names, func(name *ingress.Name) bool { return len(name.Parts) > 1 }) {
			s.fail(start, diag.InvalidVariableDeclarationQualifiedLocalVariable, "a variable of a script has a plain name")
		}
	case *ingress.DropObject:
		if c.Kind == ingress.ObjectVariable {
			s.fail(start, diag.UnsupportedFeatureSQLScriptingDropTemporaryVariable, "a script cannot drop a variable")
		}
	}
	return statement
}

// deferred returns the statement from a token to the last one read. It decodes it on trial, so that a mistake or a
// refusal shows before any part of the script has run.
func (s *script) deferred(start int) (*ingress.Statement, ingress.Node) {
	origin := s.span(start)
	text := deferred{*s.lexer, s.Options}
	text.lexer.text, text.lexer.at, text.lexer.tokens = s.lexer.text[:origin.End], int(origin.Start), nil
	text.options.inScript, text.options.Positional = true, nil
	trial := diag.Must(text.Decode(func(ingress.Expr) (string, error) { return "name", nil }))
	return &ingress.Statement{Meta: ingress.Meta{Origin: origin}, Text: text}, trial.Root
}

// deferred is a lexer that stands before a statement, and ends with it.
type deferred struct {
	lexer   lexer
	options Options
}

// Decode implements ingress.Deferred.
func (d deferred) Decode(evaluate func(ingress.Expr) (string, error)) (*ingress.Plan, error) {
	d.options.Evaluate = evaluate
	return (&Script{lexer: d.lexer}).Next(d.options)
}
