package spark

import (
	"context"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incql/incql/frontends/client"
	"github.com/incql/incql/ir/diag"
	"github.com/incql/incql/passes"
	"github.com/incql/incql/testdata/golden"
)

func TestLower(t *testing.T) {
	const tables = "CREATE TABLE t (a INT, s STRING, xs ARRAY<INT>);"
	golden.Run(t, "spark", func(t *testing.T) func(*golden.Case) string {
		return func(c *golden.Case) (text string) {
			session := client.NewWorkspace(client.Options{}).NewSession("")
			for statement := range client.Script(&diag.Source{Name: "sql", Text: tables + c.Input}) {
				request, err := session.Compile(t.Context(), statement,
					passes.Lower(func(unit *passes.Unit) (*Query, error) { return Lower(unit.Authored) }))
				if err != nil {
					return diag.From(err).Message
				}
				if query, ok := request.Unit.Lowered.(*Query); ok {
					text = strings.TrimPrefix(query.String(), (&Query{settings: defaultSettings}).String())
				}
			}
			return text
		}
	})
}

func TestAddresses(t *testing.T) {
	t.Setenv(tokenVariable, "")
	for text, want := range map[string]address{
		"sc://cluster.test":                         {hostPort: "cluster.test:15002"},
		"sc://[::1]:7/;token=secret":                {hostPort: "[::1]:7"},
		"sc://cluster.test:443/;token=secret":       {hostPort: "cluster.test:443", useTLS: true},
		"sc://localhost/;use_ssl=true;x-team=a%20b": {hostPort: "localhost:15002", useTLS: true},
		"sc://":                                   {},
		"sc://me:secret@host":                     {},
		"sc://host/secret":                        {},
		"sc://host/;secret":                       {},
		"sc://host/;use_ssl=secret":               {},
		"sc://host/;session_id=secret":            {},
		"sc://host/;grpc_max_message_size=secret": {},
		"sc://host/;grpc_max_message_size=0":      {},
		"sc://host/;x-key=secret%0A":              {},
		"sc://host/;user_agent=secret%0A":         {},
	} {
		got, err := parseAddress(text)
		if err != nil && (want.hostPort != "" || strings.Contains(err.Error(), "secret")) ||
			err == nil && (got.hostPort != want.hostPort || got.useTLS != want.useTLS) {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
}

func TestTokenAndTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(newMock().server())
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
		0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", roots)
	t.Setenv(tokenVariable, "right")
	at := "sc://" + server.Listener.Addr().String()
	for address, want := range map[string]string{
		at + "/;use_ssl=true": allRows, at + "/;use_ssl=true;token=wrong": "denies access", at: "does not answer",
	} {
		if got := connect(t, address)(t.Context(), query); got != want && (want == allRows || !strings.Contains(got, want)) ||
			strings.Contains(got, "wrong") {
			t.Errorf("%s: %s", address, got)
		}
	}
}

func TestErrorsKeepTheirCondition(t *testing.T) {
	for condition, want := range map[string]string{
		"DIVIDE_BY_ZERO":     "[DIVIDE_BY_ZERO] Why.",
		"PARSE_SYNTAX_ERROR": "[INTERNAL_ERROR] Spark rejected the generated SQL: [PARSE_SYNTAX_ERROR] Why.",
		"UNRESOLVED_ROUTINE": "[INCQL_UNCOVERED] the cluster lacks a function: Why.",
	} {
		cluster := newMock()
		cluster.hook = func(context.Context, call) error {
			return sparkError(condition, "["+condition+"] Why. SQLSTATE: 22012\n== SQL ==\nSELECT c1")
		}
		if got := cluster.connect(t, "")(t.Context(), query); got != want {
			t.Error(got)
		}
	}
}

func TestPatterns(t *testing.T) {
	for text, want := range map[string]Pattern{
		"Shop": {"spark_catalog", "shop", "*"}, "*.o?": {"spark_catalog", "*", "o?"}, "lake.a.b": {"lake", "a", "b"},
		"": {}, "a.": {}, "a.b.c.d": {}, "a[": {}, "*.a.b": {},
	} {
		if got, err := ParsePattern(text); got != want || (err == nil) == (want == Pattern{}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}
