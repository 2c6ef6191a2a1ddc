package spark

import (
	"slices"
	"strings"
	"testing"
)

func TestVersions(t *testing.T) {
	for version, supported := range map[string]bool{
		"4.1.0": true, "4.1.1-amzn-0": true, "4.0.1": false, "3.5.6": false, "4.10.0": false, "4.2.0": false, "": false,
	} {
		cluster := newMock()
		cluster.version = version
		got := cluster.connect(t, "")(t.Context(), query)
		refused := strings.Contains(got, "supports only Spark 4.1") && cluster.count("run") == 0
		if supported && got != allRows || !supported && !refused {
			t.Errorf("%s: %s", version, got)
		}
	}
}

func TestOnlyKeysThatDifferAndMatterAreSet(t *testing.T) {
	const ansi, legacyFormat = "spark.sql.ansi.enabled", "spark.sql.parquet.writeLegacyFormat"
	for name, c := range map[string]struct {
		config map[string]string
		hidden []string
		sql    string
		set    string
		want   string
	}{
		"Spark's defaults": {config: map[string]string{keyTimeZone: "Etc/UTC"}, sql: query, want: allRows},
		"another rule":     {config: map[string]string{ansi: "false"}, sql: query, set: ansi + "=true", want: allRows},
		"a key of writes":  {config: map[string]string{legacyFormat: "true"}, sql: query, want: allRows},
		"a write": {
			config: map[string]string{legacyFormat: "true"}, sql: write, set: legacyFormat + "=false", want: "[]",
		},
		"a hidden key": {hidden: []string{legacyFormat}, sql: query, want: allRows},
		"one that is needed": {
			hidden: []string{legacyFormat}, sql: write, want: "[INCQL_UNCOVERED] the plan needs " + legacyFormat,
		},
	} {
		cluster := newMock()
		cluster.config, cluster.hidden = c.config, c.hidden
		got := cluster.connect(t, "")(t.Context(), c.sql)
		set := slices.DeleteFunc(cluster.events(), func(event string) bool { return !strings.HasPrefix(event, "set ") })
		if !strings.HasPrefix(got, c.want) || strings.TrimPrefix(strings.Join(set, ", "), "set ") != c.set {
			t.Errorf("%s: %s, after %q", name, got, set)
		}
	}
}

func TestTheStandardPartsOfAnAddress(t *testing.T) {
	const theirs = "550e8400-e29b-41d4-a716-446655440000"
	cluster := newMock()
	t.Run("connected", func(t *testing.T) {
		if got := cluster.connect(t, ";user_agent=night%20job;session_id="+theirs)(t.Context(), query); got != allRows {
			t.Error(got)
		}
	})
	if cluster.count("agent night job") != 1 || cluster.count("clone "+theirs) != 1 || cluster.count("end "+theirs) != 0 {
		t.Errorf("%q", cluster.events())
	}
	long := "SELECT length('" + strings.Repeat("x", 100_000) + "')"
	got := newMock().connect(t, ";grpc_max_message_size=50000")(t.Context(), long)
	if !strings.HasPrefix(got, "[INCQL_LIMIT] a message to or from the cluster is too large") {
		t.Error(got)
	}
}
