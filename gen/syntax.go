package gen

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A "//" comment documents the declaration, field or value below it. A "#" comment may stand anywhere.
var specParser = participle.MustBuild[specFile](
	participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "Doc", Pattern: `//[^\n]*`},
		{Name: "Skip", Pattern: `#[^\n]*|[\s;]+`},
		{Name: "String", Pattern: `"(\\.|[^"\\\n])*"`},
		{Name: "Raw", Pattern: "`[^`]*`"},
		{Name: "Number", Pattern: `\d+(\.\d+)?([eE][+-]?\d+)?L?`},
		{Name: "Ident", Pattern: `[A-Za-z]\w*(\.[A-Za-z]\w*)*`},
		{Name: "Punct", Pattern: `\.\.\.|\[\]|<=>|<=|!=|[-+*/%=<>!?:,(){}]`},
	})),
	participle.Elide("Skip"),
	participle.Unquote("String"),
	participle.Map(func(t lexer.Token) (lexer.Token, error) {
		t.Value = t.Value[1 : len(t.Value)-1]
		return t, nil
	}, "Raw"),
	participle.UseLookahead(3),
)

type specFile struct {
	Decls []*decl `parser:"@@*"`

	group string // the file's folder under spec/, such as "plan"
	name  string // the base name without its extension
}

type decl struct {
	Pos       lexer.Position
	Doc       []string       `parser:"@Doc*"`
	Enum      *enumDecl      `parser:"( 'enum' @@"`
	Node      *structDecl    `parser:"| 'node' @@"`
	Record    *structDecl    `parser:"| 'record' @@"`
	Family    string         `parser:"| 'family' @Ident"`
	Function  *functionDecl  `parser:"| @@"`
	Condition *conditionDecl `parser:"| 'error' @@"`
	Config    *configDecl    `parser:"| 'config' @@"`
	Profile   *profileDecl   `parser:"| 'profile' @@"`
	Format    *formatDecl    `parser:"| 'format' @@"`
	Options   *optionsDecl   `parser:"| 'options' @@"`
	Target    *targetDecl    `parser:"| 'target' @@"`
	Consumer  *consumerDecl  `parser:"| 'consumer' @@"`
	Frontend  *frontendDecl  `parser:"| 'frontend' @@ )"`
}

type enumDecl struct {
	Name   string       `parser:"@Ident '{'"`
	Values []*enumValue `parser:"@@* '}'"`
}

type enumValue struct {
	Pos  lexer.Position
	Doc  []string `parser:"@Doc*"`
	Name string   `parser:"@Ident ','?"`
}

type structDecl struct {
	Name   string       `parser:"@Ident"`
	Family string       `parser:"(':' @Ident)?"`
	Fields []*fieldDecl `parser:"'{' @@* '}'"`
	Print  *string      `parser:"('print' @String)?"`
}

type fieldDecl struct {
	Pos      lexer.Position
	Doc      []string `parser:"@Doc*"`
	Name     string   `parser:"@Ident"`
	Lists    []string `parser:"@'[]'*"`
	Pointer  bool     `parser:"@'*'?"`
	Type     string   `parser:"@Ident"`
	Optional bool     `parser:"@'?'?"`
}

type conditionDecl struct {
	Code       string   `parser:"@Ident"`
	Class      string   `parser:"@Ident"`
	SQLState   string   `parser:"@String"`
	IsSparks   bool     `parser:"(@'spark' '('"`
	Parameters []string `parser:"(@Ident (',' @Ident)*)? ')')?"`
}

type configDecl struct {
	Key       string  `parser:"@String"`
	Type      string  `parser:"( @('bool'|'int'|'string'|'count'|'zone')"`
	Default   *string `parser:"  @String? )?"`
	Rule      string  `parser:"( 'rule' @Ident"`
	Dimension string  `parser:"  'in' @Ident"`
	Rare      bool    `parser:"  @'rare'?"`
	Effect    string  `parser:"| @('tuning'|'edge'|'fixed'|'static') )"`

	Choices []string `parser:"('of' @String (',' @String)*)?"`
	Refused []string `parser:"('refusing' @String (',' @String)*)?"`
	Former  string   `parser:"('formerly' @String)?"`
	On      []string `parser:"( 'on' @('read'|'write'|'subquery'|'with')+"`
	Formats []string `parser:"  (@String (',' @String)*)? )?"`
}

type profileDecl struct {
	Name     string            `parser:"@String '{'"`
	Settings []*profileSetting `parser:"@@* '}'"`
}

type profileSetting struct {
	Pos   lexer.Position
	Key   string `parser:"@String '='"`
	Value string `parser:"@String"`
}

type frontendDecl struct {
	Name     string       `parser:"@Ident '{'"`
	Protocol string       `parser:"'protocol' @String"`
	Version  string       `parser:"@String"`
	Profile  string       `parser:"'profile' @String"`
	Session  string       `parser:"'session' @String"`
	Features []*coverDecl `parser:"@@* '}'"`
}

// coverDecl gives one or more features a state, with the restrictions or the reason that they share.
type coverDecl struct {
	Pos      lexer.Position
	State    string   `parser:"@('supported'|'partially_supported'|'analyzed'|'unsupported'|'unknown')"`
	Features []string `parser:"@Ident (',' @Ident)*"`
	Notes    []string `parser:"@String*"`
}
