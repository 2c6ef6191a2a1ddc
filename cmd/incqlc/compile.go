package main

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/incql/incql/backends/duckdb"
	"github.com/incql/incql/backends/spark"
	"github.com/incql/incql/backends/substrait"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/passes/pipeline"
)

const (
	emitSubstrait = "substrait"
	emitJSON      = "substrait-json"
	emitExtension = "substrait-extension"
	emitDuckDB    = "duckdb"
	emitSpark     = "spark"
)

type compileFlags struct {
	input   inputFlags
	session sessionFlags
	passes  passFlags
	output  outputFlag
	emit    string
	target  string
	strict  bool
}

func newCompile() *cobra.Command {
	f := &compileFlags{}
	command := &cobra.Command{
		Use:   "compile [FILE... | - | -e TEXT]",
		Short: "Compile a query to Substrait, or to an engine's SQL",
		Example: `  incqlc compile --catalog tables.sql -o totals.binpb totals.sql
  incqlc compile --catalog tables.sql --target datafusion -o totals.binpb totals.sql
  incqlc compile --dump-after all -e 'SELECT sum(id) FROM range(10)'`,
		RunE: f.run,
	}
	f.input.add(command)
	f.session.add(command)
	f.passes.add(command)
	f.output.add(command)
	addChoice(command, &f.emit, "emit", "what to write (default: substrait, as JSON for a terminal or a .json file)",
		emitSubstrait, emitJSON, emitExtension, emitDuckDB, emitSpark)
	addChoice(command, &f.target, "target", "write Substrait for this consumer as it comes, without IncQL's extension",
		substrait.Targets()...)
	command.Flags().BoolVar(&f.strict, "strict", false, "with --target, refuse a plan that may differ from Spark at an edge")
	return command
}

func (f *compileFlags) run(command *cobra.Command, paths []string) error {
	switch {
	case f.target != "" && f.emit != "" && f.emit != emitSubstrait && f.emit != emitJSON:
		return misuse("--target goes only with a Substrait plan")
	case f.strict && f.target == "":
		return misuse("--strict needs --target: without one, a plan has Spark's exact meaning")
	case f.emit == emitExtension:
		return f.output.write(command, func(out io.Writer) error {
			_, err := io.WriteString(out, substrait.Extension)
			return err
		})
	}
	// Dumps take standard output, unless the plan was asked for there.
	dumpTo, onlyDumps := command.OutOrStdout(), len(f.passes.dumpAfter) > 0 && f.emit == "" && f.output.path == ""
	if !onlyDumps && !f.output.isFile() {
		dumpTo = command.ErrOrStderr()
	}
	switch terminal := f.output.isTerminal(command); {
	case f.emit == emitSubstrait && terminal:
		return misuse("substrait is not text: give -o FILE, or use --emit %s", emitJSON)
	case f.emit == "" && (terminal || filepath.Ext(f.output.path) == ".json"):
		f.emit = emitJSON
	}
	manager, err := f.passes.manager(command, dumpTo)
	if err != nil {
		return err
	}
	queries, err := f.compile(command, paths, manager)
	switch {
	case err != nil || onlyDumps:
		return err
	case len(queries) == 0:
		return diag.New(diag.InvalidQuery, "the input has no query to compile, only commands")
	case len(queries) > 1 && f.emit != emitDuckDB && f.emit != emitSpark:
		return diag.Unsupported("a second statement in one Substrait plan").At(queries[1].Ingress.Root.Info().Origin)
	}
	if lowered, ok := queries[0].Lowered.(*substrait.Plan); ok && lowered.Caveat() != "" {
		if f.strict {
			return diag.New(diag.IncqlUncovered, "on %s the plan may differ from Spark: %s", f.target, lowered.Caveat()).
				At(lowered.Differences()[0].Origin).WithHint("leave out --strict if your rows have no such values")
		}
		command.PrintErrf("partially_covered on %s: %s\n", f.target, lowered.Caveat())
	}
	return f.output.write(command, func(out io.Writer) error { return f.write(out, queries) })
}

// compile applies the commands of the input, and returns its queries, lowered.
// For Substrait, the writes stand in if there is no query, and else the definitions of tables and views.
func (f *compileFlags) compile(
	command *cobra.Command, paths []string, manager *passes.Manager,
) (queries []*passes.Unit, err error) {
	sources, err := f.input.read(command, paths, &f.session.limits)
	if err != nil {
		return nil, err
	}
	session, err := f.session.open(command.Context(), client.Options{Manager: manager}, nil)
	if err != nil {
		return nil, err
	}
	var writes, definitions []*passes.Unit
	err = eachStatement(sources, &f.session.limits, func(statement client.Decoder) error {
		request, err := session.Compile(command.Context(), statement, f.lowering()...)
		if err == nil && request.Unit.Authored != nil {
			err = checkValuesAreKnown(request.Unit.Authored)
		}
		switch {
		case err != nil:
		case request.Output == nil:
			queries = append(queries, request.Unit)
		case request.Unit.Authored.Write() != nil:
			writes = append(writes, request.Unit)
		case request.Unit.Authored != nil && substrait.IsDefinition(request.Unit.Authored):
			definitions = append(definitions, request.Unit)
		}
		return err
	})
	if err != nil || queries != nil || f.emit == emitDuckDB || f.emit == emitSpark {
		return queries, err
	}
	commands, rest := writes, f.lowering()
	if commands == nil {
		commands, rest = definitions, append(pipeline.AfterSchema(), rest...)
	}
	for _, unit := range commands {
		if err := manager.Run(unit, rest...); err != nil {
			return nil, diag.From(err).At(unit.Ingress.Root.Info().Origin)
		}
	}
	return commands, nil
}

// checkValuesAreKnown refuses a plan that reads a variable whose query has not run.
func checkValuesAreKnown(authored *plan.Plan) (err error) {
	for _, tree := range authored.Trees() {
		plan.Walk(tree, func(node plan.Node) bool {
			if node.NodeKind() == plan.KindCollected {
				err = diag.Unsupported("compiling a use of a variable that a query sets").At(node.Info().Origin()).
					WithHint("put that query in the variable's place")
			}
			return err == nil
		})
	}
	return err
}

func (f *compileFlags) lowering() []passes.Pass {
	switch f.emit {
	case emitDuckDB:
		return []passes.Pass{pipeline.Scan, passes.Lower(duckdb.Lower)}
	case emitSpark:
		lower := func(unit *passes.Unit) (*spark.Query, error) { return spark.Lower(unit.Authored) }
		return []passes.Pass{passes.Lower(lower)}
	}
	if f.target != "" {
		lower := func(unit *passes.Unit) (*substrait.Plan, error) { return substrait.LowerFor(f.target, unit.Plan) }
		return []passes.Pass{passes.Lower(lower)}
	}
	return []passes.Pass{substrait.Pass}
}

func (f *compileFlags) write(out io.Writer, queries []*passes.Unit) (err error) {
	for _, query := range queries {
		switch f.emit {
		case emitDuckDB, emitSpark:
			_, err = fmt.Fprintf(out, "%s;\n", query.Lowered)
		case emitJSON:
			err = query.Lowered.(*substrait.Plan).WriteJSON(out)
		default:
			err = query.Lowered.(*substrait.Plan).WriteBinary(out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
