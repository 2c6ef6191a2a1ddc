package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/incql/incql/backends/spark"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/ir/plan"
)

func newCatalog() *cobra.Command {
	command := &cobra.Command{
		Use:   "catalog",
		Short: "Work with the tables that --catalog declares",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newCatalogPull())
	return command
}

func newCatalogPull() *cobra.Command {
	var output outputFlag
	command := &cobra.Command{
		Use:   "pull sc://HOST:PORT [PATTERN]",
		Short: "Write the DDL of a Spark cluster's tables, for --catalog",
		Long: "Write the DDL of a Spark cluster's tables, for --catalog.\n\n" +
			"PATTERN is DATABASE, DATABASE.TABLE or CATALOG.DATABASE.TABLE. The last two parts may hold * and ?.",
		Example: "  incqlc catalog pull sc://cluster.example.com 'shop.order*' -o tables.sql",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			cluster, err := spark.New(args[0])
			if err != nil {
				return usageError{err}
			}
			defer closeQuietly(cluster)
			wanted := "*"
			if len(args) > 1 {
				wanted = args[1]
			}
			pattern, err := spark.ParsePattern(wanted)
			if err != nil {
				return usageError{err}
			}
			skip := func(name plan.TableName, err error) {
				command.PrintErrf("incqlc: %s is left out: %s\n", name, diag.From(err).Message)
			}
			return output.write(command, func(out io.Writer) error {
				return cluster.Pull(command.Context(), pattern, out, skip)
			})
		},
	}
	output.add(command)
	return command
}
