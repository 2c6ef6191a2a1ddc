package main

import (
	"cmp"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/incql/incql/backends"
	"github.com/incql/incql/backends/substrait"
	"github.com/incql/incql/cmd/internal/export"
	"github.com/incql/incql/cmd/internal/openlineage"
	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/evidence"
	"github.com/incql/incql/passes/inspect"
	"github.com/incql/incql/passes/project"
)

type evidenceFormats map[string]func(*project.Project) []byte

// of makes a format of some of a project's requests.
func of(
	pick func(*project.Project) []*evidence.PlanInspection, write func([]*evidence.PlanInspection) []byte,
) func(*project.Project) []byte {
	return func(p *project.Project) []byte { return write(pick(p)) }
}

// inspectFlags serve both inspect and lineage, which differ in what they print.
type inspectFlags struct {
	input   inputFlags
	session sessionFlags
	backend backendFlags
	output  outputFlag
	format  string
	target  string
	partial bool

	formats evidenceFormats
	// downstream and upstream name the column whose impact is to be shown.
	downstream, upstream string
	// wanted picks the requests to print.
	wanted func(*evidence.PlanInspection) bool
}

func hasFailed(in *evidence.PlanInspection) bool {
	return in.Status != evidence.InspectionStatusComplete
}

func newInspect() *cobra.Command {
	f := &inspectFlags{
		formats: evidenceFormats{
			"text": of(export.Shown, export.InspectionText), "json": of(export.Shown, export.InspectionJSON),
			"html": export.HTML,
		},
		wanted: func(in *evidence.PlanInspection) bool {
			return inspect.HasResult(in) || hasFailed(in) || in.Summary != nil
		},
	}
	command := f.command(&cobra.Command{
		Use:   "inspect [FILE... | FOLDER | - | -e TEXT]",
		Short: "Show what a query reads, yields and needs, without running it",
		Example: `  incqlc inspect --catalog tables.sql totals.sql
  incqlc inspect --format json --backend duckdb -e 'SELECT id FROM range(3)'`,
	})
	f.backend.add(command, &f.session.limits)
	addChoice(command, &f.target, "target", "show how far this consumer of Substrait covers the plan",
		substrait.Targets()...)
	command.MarkFlagsMutuallyExclusive("backend", "target")
	return command
}

func newLineage() *cobra.Command {
	f := &inspectFlags{
		formats: evidenceFormats{
			"text": export.LineageText, "json": export.LineageJSON, "csv": export.LineageCSV, "dot": export.LineageDOT,
			"mermaid":     export.LineageMermaid,
			"openlineage": openLineageEvents,
		},
		wanted: inspect.HasResult,
	}
	command := f.command(&cobra.Command{
		Use:   "lineage [FILE... | FOLDER | - | -e TEXT]",
		Short: "Show where each column of a query comes from, without running it",
		Example: "  incqlc lineage --catalog tables.sql --format csv totals.sql\n  incqlc lineage --downstream " +
			"orders.amount evidence/",
	})
	command.Flags().StringVar(&f.downstream, "downstream", "", "show what depends on `TABLE.COLUMN`, or on a table")
	command.Flags().StringVar(&f.upstream, "upstream", "", "show what `TABLE.COLUMN`, or a table, depends on")
	command.MarkFlagsMutuallyExclusive("downstream", "upstream", "format")
	return command
}

func (f *inspectFlags) command(command *cobra.Command) *cobra.Command {
	command.RunE = f.run
	f.input.add(command)
	f.session.add(command)
	f.output.add(command)
	addChoice(command, &f.format, "format", "what to write (default: by -o's extension, or text)",
		slices.Sorted(maps.Keys(f.formats))...)
	command.Flags().BoolVar(&f.partial, "partial", false,
		"go on past expressions that do not resolve, with conservative lineage")
	return command
}

func (f *inspectFlags) run(command *cobra.Command, paths []string) error {
	if extension := strings.TrimPrefix(filepath.Ext(f.output.path), "."); f.format == "" && f.formats[extension] != nil {
		f.format = extension
	}
	inspections, failure := f.gather(command, paths)
	isImpact := f.downstream+f.upstream != ""
	if f.format == "openlineage" { // which tells of definitions and truncations too
		f.wanted = openlineage.IsStep
	}
	if !slices.ContainsFunc(inspections, f.wanted) && (!isImpact || failure != nil) {
		return cmp.Or[error](failure, diag.New(diag.InvalidQuery, "the input has no query to inspect"))
	}
	model, write := project.Of(inspections), f.formats[cmp.Or(f.format, "text")]
	if isImpact {
		start, err := locate(model, f.downstream+f.upstream)
		if err != nil {
			return cmp.Or(failure, err)
		}
		write = func(p *project.Project) []byte { return export.Impact(p, start, f.downstream != "") }
	}
	err := f.output.write(command, func(out io.Writer) error {
		_, err := out.Write(write(model))
		return err
	})
	return cmp.Or(failure, err)
}

// locate also takes a local path as it is spelled from the working directory.
func locate(p *project.Project, name string) (evidence.ColumnRef, error) {
	start, err := p.Locate(name)
	if full, absErr := filepath.Abs(name); err != nil && absErr == nil {
		if start, err := p.Locate(full); err == nil {
			return start, nil
		}
	}
	return start, err
}

// gather returns the inspections of the input up to and with the first statement that fails.
func (f *inspectFlags) gather(
	command *cobra.Command, paths []string,
) (inspections []*evidence.PlanInspection, err error) {
	if len(paths) == 1 && export.IsEvidence(paths[0]) {
		return export.ReadEvidence(paths[0])
	}
	sources, err := f.input.read(command, paths, &f.session.limits)
	if err != nil {
		return nil, err
	}
	session, err := f.session.open(command.Context(), client.Options{}, f.backend.name.cluster)
	if err != nil {
		return nil, err
	}
	options := client.InspectOptions{Partial: f.partial}
	if f.target != "" {
		options.Backend = backends.NewSession(substrait.Target(f.target))
	} else if command.Flags().Changed("backend") {
		var err error
		if options.Backend, err = f.backend.open(&f.session); err != nil {
			return nil, err
		}
		defer closeQuietly(options.Backend)
	}
	err = eachStatement(sources, &f.session.limits, func(statement client.Decoder) error {
		inspection, err := session.Inspect(command.Context(), statement, options)
		inspections = append(inspections, inspection)
		return err
	})
	project.Govern(inspections, evidence.Policy{Tags: session.DeclaredTags()})
	return inspections, err
}
