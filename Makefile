PYTHON ?= python3
VENV := .venv
# Servers that tests and benchmarks start must not post to a real collector.
unexport $(filter OPENLINEAGE_%,$(.VARIABLES))
LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
# The pattern ./... leaves out testdata.
PACKAGES := ./... ./testdata/golden ./testdata/chains ./testdata/differential

# uv fills environments much sooner than pip, and they share one copy of each package.
UV := .tools/uv/bin/uv
NEW_VENV = $(UV) venv -q --clear --no-project --python $$(command -v $(PYTHON)) $(@D)
INSTALL = $(UV) pip install -q --system-certs --compile-bytecode --python $(@D)

.PHONY: bench bench-files build test test-go test-python test-public test-consumers test-sql test-pandas test-clients test-spark test-java test-dbt test-s3 test-lake differential lint generate golden dist test-dist fuzz soak race

build:
	go build -o bin/incqlc ./cmd/incqlc

test: test-go test-python

test-go:
	go test ./... ./testdata/differential

test-python: build $(VENV)/.ready
	$(VENV)/bin/pytest -q testdata/python

# Third-party suites, which the repository does not hold: CONFORMANCE is a folder with public/ and data/.
CONFORMANCE ?= ../shared/conformance
test-public: build $(VENV)/.ready
	$(VENV)/bin/python testdata/conformance/tpc.py --conformance $(CONFORMANCE) --steps compile,validate,reread,run,inspect
	TPC_DATA=$(abspath $(CONFORMANCE))/data $(VENV)/bin/pytest -q testdata/python/test_datafusion.py testdata/python/test_substrait_input.py -k tpc
	PATH=$(abspath $(VENV))/bin:$$PATH $(VENV)/bin/python $(CONFORMANCE)/projects/check.py $(CONFORMANCE)/projects --incqlc bin/incqlc
	CONFORMANCE=$(abspath $(CONFORMANCE)) go test ./frontends/client -run TPC
	CONFORMANCE=$(abspath $(CONFORMANCE)) $(VENV)/bin/pytest -q testdata/python/public.py

# The plans of compile --target in stock consumers.
CONSUMERS = $(VENV)/bin/python $(CONFORMANCE)/consumers.py
test-consumers: build $(VENV)/.ready
	$(CONSUMERS) acero everyday --min-match 17
	$(CONSUMERS) datafusion everyday --min-match 20
	$(CONSUMERS) datafusion tpch --min-match 22
	$(CONSUMERS) datafusion tpcds --min-match 99

# The golden files of Spark's SQL tests, which Maven fetches once.
test-sql: build $(VENV)/.ready
	CONFORMANCE=$(abspath $(CONFORMANCE)) $(VENV)/bin/pytest -qs testdata/python/spark_sql.py

# The docstring examples of the pandas API. A running Spark, at SPARK, is asked about those that fail. FLAGS takes --only and --show.
test-pandas: build $(VENV)/.ready
	$(VENV)/bin/python testdata/conformance/pandas_examples.py $(if $(SPARK),--spark sc://$(SPARK)) $(FLAGS)

# The Spark adapter against a master and two workers on loopback. It needs Java 17. SPARK_TESTS selects, as pytest's -k does.
test-spark: build $(VENV)-spark/.ready
	$(VENV)-spark/bin/pytest -q testdata/python/test_classic.py
	$(VENV)-spark/bin/pytest -q testdata/python/cluster.py -k '$(SPARK_TESTS)'

$(VENV)-spark/.ready: testdata/python/requirements.txt | $(UV)
	$(NEW_VENV)
	$(INSTALL) $$(grep -E '^(pyspark|pandas|pyarrow|zstandard|grpcio|googleapis|pytest)' $< | sed s/pyspark-client/pyspark/)
	touch $@

# A real S3 server, which the tests start on loopback. MICROMAMBA installs it from conda-forge, unless WEED names one.
MICROMAMBA ?= micromamba
WEED ?= .tools/seaweedfs/bin/weed
S3_TESTS := testdata/python/s3.py testdata/python/s3_delta.py
test-s3: build $(VENV)/.ready $(WEED)
	WEED=$(abspath $(WEED)) $(VENV)/bin/pytest -q $(S3_TESTS)

.tools/seaweedfs/bin/weed:
	$(MICROMAMBA) create -q -y -p $(abspath .tools/seaweedfs) -c conda-forge seaweedfs=4.18

# Turns at Delta tables with a Spark on this machine, at SPARK, that has Delta Lake and Delta Connect. FLAGS goes to pytest.
test-lake: build $(VENV)/.ready
	SPARK=$(SPARK) $(VENV)/bin/pytest -q testdata/python/lake_spark.py testdata/python/lake_cluster.py $(FLAGS)

# Spark's JVM client, which Maven fetches. It needs Java 17.
test-java: build $(VENV)/.ready
	$(VENV)/bin/pytest -q testdata/python/jvm_client.py

# The example project of dbt, built again and again on one warehouse.
test-dbt: build $(VENV)-dbt/.ready
	$(VENV)-dbt/bin/pytest -q testdata/python/dbt_project.py

# The newest dbt-core fetches a binary from outside the package index when it is installed.
DBT := dbt-core==1.10.23 dbt-spark==1.9.3
$(VENV)-dbt/.ready: testdata/python/requirements.txt | $(UV)
	$(NEW_VENV)
	$(INSTALL) $(DBT) $$(grep -E '^(pyspark|pandas|pyarrow|pytest)' $<)
	touch $@

# Generated expressions or queries against a real Spark. FLAGS takes -seed, -count, -queries, -only and -show.
SPARK ?= 127.0.0.1:15100
differential:
	go run ./testdata/differential -spark $(SPARK) $(FLAGS)

# The smoke test under other releases of the client, each in an environment of its own.
CLIENTS := 3.5.10 4.0.4 4.1.2 4.3.0
test-clients: build $(CLIENTS:%=$(VENV)-%/.ready)
	for version in $(CLIENTS); do $(VENV)-$$version/bin/pytest -q testdata/python/smoke.py testdata/python/test_classic.py || exit; done

$(VENV)-%/.ready: | $(UV)
	$(NEW_VENV)
	$(INSTALL) $(if $(filter 3.%,$*),'pyspark[connect]==$*' pyarrow==20.0.0 setuptools,pyspark-client==$*) $$(grep -E '^(pandas|pytest)==' testdata/python/requirements.txt)
	touch $@

# IncQL beside its peers. It needs Linux and Java 17. ROWS selects, as in ROWS=small,launch.
bench: build $(VENV)-bench/.ready
	$(VENV)-bench/bin/python -B -u testdata/bench/main.py --conformance $(CONFORMANCE) --rows '$(ROWS)' $(BENCH_FLAGS)

$(VENV)-bench/.ready: testdata/bench/requirements.txt | $(UV)
	$(NEW_VENV)
	$(INSTALL) -r $<
	touch $@

bench-files: build
	$(PYTHON) testdata/bench/csv_to_parquet.py

DIST_FLAGS ?= -trimpath
dist:
	rm -rf dist
	go build $(DIST_FLAGS) -ldflags='-s -w' -o dist/incqlc ./cmd/incqlc
	$(PYTHON) cmd/python/dist.py dist/incqlc dist

# Without -trimpath, the build finds its packages in the cache.
test-dist: $(VENV)/.ready
	$(MAKE) dist DIST_FLAGS=
	$(VENV)/bin/pytest -q testdata/python/installed.py

# Every Fuzz function, one after another. Go keeps an input that fails under the package's testdata/fuzz, where it is a test.
FUZZ_TIME ?= 10m
fuzz:
	git grep -oE '^func Fuzz[A-Za-z]+' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 10x || exit; done

soak:
	go test ./cmd/incqlc -v -run 'TestSoak$$' -timeout 30m -soak 100000

race:
	go test -race ./cmd/incqlc ./frontends/sparkconnect ./frontends/client ./backends/...

lint: $(VENV)/.ready
	$(LINT) run $(PACKAGES)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy $$(git ls-files '*.py' | grep -vE '^testdata/(python|conformance/cases)/|^docs/')

generate:
	go generate ./...

# Rewrites the golden files. Read the diff before you commit it.
golden:
	go test $$(go list -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' ./... | awk '/testdata\/golden/ {print $$1}') -update

# The package asks for the whole of PySpark, with its jars, where the client is enough.
DELTA := --no-deps delta-spark==4.4.1
$(VENV)/.ready: testdata/python/requirements.txt | $(UV)
	$(NEW_VENV)
	$(INSTALL) pip -r $<
	$(INSTALL) $(DELTA)
	touch $@

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install -q uv==0.14.0
