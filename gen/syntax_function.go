package gen

import "github.com/alecthomas/participle/v2/lexer"

// functionDecl is one function. Its own properties hold for every signature; a signature's come first.
type functionDecl struct {
	Kind       string           `parser:"@('scalar'|'aggregate'|'window'|'generator')"`
	Name       string           `parser:"@(Ident|String)"`
	Only       *signatureHead   `parser:"@@? '{'"`
	Properties []*propertyDecl  `parser:"( @@"`
	Signatures []*signatureDecl `parser:"| 'sig' @@ )* '}'"`
}

type signatureDecl struct {
	Head       *signatureHead  `parser:"@@"`
	Properties []*propertyDecl `parser:"('{' @@* '}')?"`
}

type signatureHead struct {
	Pos    lexer.Position
	Params []*paramDecl `parser:"'(' (@@ (',' @@)*)? ')'"`
	Result *patternDecl `parser:"@@"`
}

type paramDecl struct {
	Pos       lexer.Position
	Modifiers []string     `parser:"@('const'|'exact'|'optional'|'secret')*"`
	Name      string       `parser:"@Ident"`
	Type      *patternDecl `parser:"@@"`
	Variadic  bool         `parser:"@'...'?"`
	Default   *operandDecl `parser:"('=' @@)?"`
}

type patternDecl struct {
	Pos    lexer.Position
	Lambda *lambdaPattern  `parser:"( 'fn' @@"`
	Fields []*fieldPattern `parser:"| 'struct' '<' @@ (',' @@)* '>'"`
	Name   string          `parser:"| @Ident"`
	Bound  string          `parser:"  (':' @Ident)?"`
	Sizes  []int           `parser:"  ('(' @Number ',' @Number ')')?"`
	Args   []*patternDecl  `parser:"  ('<' @@ (',' @@)* '>')? )"`
	Mark   string          `parser:"@('!'|'?')?"`
}

type lambdaPattern struct {
	Params []*patternDecl `parser:"'(' @@ (',' @@)* ')'"`
	Result *patternDecl   `parser:"@@"`
}

type fieldPattern struct {
	Name string       `parser:"@Ident"`
	Type *patternDecl `parser:"@@"`
}

type propertyDecl struct {
	Pos      lexer.Position
	Aliases  []string      `parser:"  'alias' @(Ident|String) (',' @(Ident|String))*"`
	Null     string        `parser:"| 'null' @Ident"`
	Lineage  string        `parser:"| 'lineage' @Ident"`
	Raises   []string      `parser:"| 'raises' @Ident (',' @Ident)*"`
	Flags    []string      `parser:"| 'is' @Ident (',' @Ident)*"`
	Rule     string        `parser:"| 'bind' @Ident"`
	Kernel   string        `parser:"| 'kernel' @Ident"`
	Partial  string        `parser:"| 'partial' @String"`
	Refusal  string        `parser:"| 'unsupported' @String"`
	Display  *textOrRule   `parser:"| 'display' @@"`
	Expand   *expandDecl   `parser:"| 'expand' @@"`
	Lowering *loweringDecl `parser:"| @@"`
}

type textOrRule struct {
	Rule string `parser:"  'rule' @Ident"`
	Text string `parser:"| @(String|Raw)"`
}

type loweringDecl struct {
	Target string      `parser:"@'duckdb'"`
	Mode   string      `parser:"('in' @('ansi'|'legacy'|'try'))?"`
	Body   *textOrRule `parser:"@@"`
}

type expandDecl struct {
	Mode string    `parser:"('in' @('ansi'|'legacy'|'try'|'collated'))?"`
	Rule string    `parser:"( 'rule' @Ident"`
	Body *exprDecl `parser:"| @@ )"`
}

// exprDecl is a flat run of operands and infix operators; term applies precedence.
type exprDecl struct {
	First *operandDecl `parser:"@@"`
	Rest  []*infixDecl `parser:"@@*"`
}

type infixDecl struct {
	Operator string       `parser:"(?! String) @('or'|'and'|'='|'!='|'<=>'|'<='|'<'|'>' '='?|'+'|'-'|'*'|'/'|'%')"`
	Operand  *operandDecl `parser:"@@"`
}

type operandDecl struct {
	Pos    lexer.Position
	Call   *callDecl   `parser:"  (?= String '(') @@"`
	Text   *string     `parser:"| @(String|Raw)"`
	Number string      `parser:"| @('-'? Number)"`
	Cast   *castDecl   `parser:"| (?= ('cast'|'try_cast') '(') @@"`
	Lambda *lambdaDecl `parser:"| 'fn' @@"`
	Named  *callDecl   `parser:"| (?= Ident '(') @@"`
	Name   string      `parser:"| @Ident"`
	Group  *exprDecl   `parser:"| '(' @@ ')'"`
}

type callDecl struct {
	Name string      `parser:"@(Ident|String)"`
	Args []*exprDecl `parser:"'(' (@@ (',' @@)*)? ')'"`
}

type castDecl struct {
	Name  string       `parser:"@Ident '('"`
	Input *exprDecl    `parser:"@@ 'as'"`
	Type  *patternDecl `parser:"@@ ')'"`
}

type lambdaDecl struct {
	Params []string  `parser:"'(' @Ident (',' @Ident)* ')'"`
	Body   *exprDecl `parser:"@@"`
}
