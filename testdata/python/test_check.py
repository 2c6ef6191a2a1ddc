"""incqlc check, on small projects."""

import csv
import http.server
import json
import subprocess
import sys
import textwrap
import threading

import pytest
from conftest import INCQLC

START = "from pyspark.sql import SparkSession, functions as F; spark = SparkSession.builder.getOrCreate()\n"
ORDERS = "CREATE TABLE orders (id BIGINT, customer STRING, amount DECIMAL(10,2), placed TIMESTAMP) USING parquet"


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(textwrap.dedent(text).lstrip("\n"))

    def job(self, text, name="job.py"):
        """Its second line is the first of the text."""
        self.write(name, START + textwrap.dedent(text).lstrip("\n"))

    def run(self, *args):
        return subprocess.run([INCQLC, *map(str, args)], cwd=self.root, capture_output=True, text=True, timeout=200)

    def check(self, *args):
        done = self.run("check", "--python", sys.executable, "--evidence", self.root.parent / "evidence", *args)
        self.out = done.stdout + done.stderr
        self.findings = [" ".join(line.split()[:3]).rstrip(":") for line in done.stdout.splitlines() if "]: " in line and line[0] != " "]
        self.last = done.stdout.splitlines()[-1] if done.stdout else ""
        return done.returncode

    def section(self, heading):
        return [line.strip() for line in f"\n{self.out}".split(f"\n{heading}")[1].split("\n\n")[0].splitlines()[1:]]

    def sources(self, dataset):
        """The value sources of each column, with a question mark where they are conservative."""
        found = {}
        for row in csv.DictReader(self.run("lineage", "--format", "csv", self.root.parent / "evidence").stdout.splitlines()):
            if row["relationship"] == "value" and row.get("result", dataset) == dataset:
                found.setdefault(row["output"], set()).add(f"{row['table']}.{row['column']}" + "?" * (row["confidence"] != "exact"))
        return found


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project")


@pytest.fixture
def shop(project):
    project.write("ddl.sql", ORDERS)
    project.write("pyproject.toml", '[tool.incql]\ncatalog = ["ddl.sql"]')
    return project


def test_jobs_are_found_and_run_in_the_order_of_their_data(project):
    project.write("src/shop/__init__.py", "")
    project.job("def clean(df): return df.select(F.trim('name').alias('name'))", "src/shop/steps.py")
    project.write(
        "src/shop/load.py", "from .steps import *\ndef main(): clean(spark.read.json('s3://in/people')).write.saveAsTable('people')"
    )
    project.write("a_report.sql", "CREATE TABLE report AS SELECT upper(name) AS loud FROM ${source}")
    project.job("spark.table('people').select('absent').show()", "tests/test_shop.py")
    project.write("setup_db.sql", "CREATE TABLE log (id SERIAL PRIMARY KEY)")
    project.write("tool.py", "print('no job')")
    assert project.check("--arg", "source=people") == 0, project.out
    assert project.sources("report") == {"loud": {"people.name", "s3://in/people.name"}}
    assert project.findings == ["setup_db.sql: warning [NOT_CHECKED]"]
    assert project.last == "3 jobs, 2 read, 2 written, 0 errors, 1 warning; 1 of 5 Spark calls not reached"


def test_a_cycle_is_reported(project):
    project.write("a.sql", "INSERT INTO x SELECT n FROM y")
    project.write("b.sql", "INSERT INTO y SELECT n FROM x")
    assert (project.check(), project.findings) == (0, ["a.sql: warning [JOB_CYCLE]"])


def test_an_empty_project_does_not_pass(project):
    assert project.check() == 1 and "there is no job" in project.out


def test_both_sides_of_each_test_on_data_are_reached(shop):
    shop.job("""
        import sys
        orders = spark.table("orders")
        if orders.count() == 0:
            orders.select("a").show()
        assert orders.where("amount < 0").count() == 0
        if orders.count() > 1000:
            orders.select("b").show()
        for row in orders.collect():
            if row.customer == "special":
                orders.select("c").show()
        if False:
            orders.select("never").show()
    """)
    assert shop.check() == 1
    assert sorted(finding.split()[0] for finding in shop.findings) == ["job.py:11:24:", "job.py:5:20:", "job.py:8:20:"], shop.out
    assert shop.section("not reached") == ["job.py:13: select"]
    assert '      orders.select("a").show()\n                     ^\n' in shop.out


def test_collected_values_keep_their_type_and_lineage(shop):
    shop.job("""
        orders, rates = spark.table("orders"), spark.read.parquet("s3://in/rates")
        top, rate = orders.agg(F.max("amount")).first()[0], rates.first()["eur"]
        print(f"{top:,.2f} {rate:.1%}")
        new = {"top": F.lit(top), "half": F.lit(float(top)), "eur": F.col("id") * (rate + 1), "n": F.lit(orders.count())}
        orders.select("id").withColumns(new).write.saveAsTable("out")
        assert spark.table("out").schema["top"].dataType.simpleString() == "decimal(10,2)"
        spark.createDataFrame([(r.customer.upper(),) for r in orders.collect()], "who string").write.saveAsTable("again")
        spark.createDataFrame(orders.select("id").toPandas()).write.saveAsTable("by_pandas")
        names = [r.customer for r in orders.collect()]
        orders.groupBy("id").pivot("customer", names).count().select("ada").show()
        orders.select(names[0]).show()
    """)
    assert shop.check() == 0, shop.out
    amount = {"orders.amount"}
    assert shop.sources("out") == {"id": {"orders.id"}, "top": amount, "half": amount, "eur": {"orders.id", "s3://in/rates.eur"}}, shop.out
    assert (shop.sources("again"), shop.sources("by_pandas")) == ({"who": {"orders.customer"}}, {"id": {"orders.id?"}}), shop.out
    assert [finding.split(" ", 1)[1] for finding in shop.findings] == ["warning [UNRESOLVED_COLUMN.WITH_SUGGESTION]"], shop.out


def test_frames_over_open_inputs(project):
    project.job("""
        a, b = spark.read.parquet("s3://in/a"), spark.read.csv("s3://in/b", header=True)
        b = b.select([F.trim(c).alias(c.lower()) for c in b.columns])
        if "flag" not in a.columns:
            raise ValueError("no flag")
        a = a.withColumnRenamed("old", "new").drop("junk").fillna(0, ["n"])
        both = a.join(b, a.id == b.id).drop(b.id)
        both.select("id", a.new, b["x"], "either").write.parquet("s3://out/c")
        both.select(a.junk)
    """)
    assert project.check("--infer-ddl", "inputs.sql") == 1
    assert [finding.split(":")[1] for finding in project.findings] == ["9"], project.out
    sources = {"id": {"s3://in/a.id"}, "new": {"s3://in/a.old"}, "x": {"s3://in/b.x"}, "either": {"s3://in/a.either?", "s3://in/b.either?"}}
    assert project.sources("s3://out/c") == sources
    ddl = (project.root / "inputs.sql").read_text()
    assert ddl.count("CREATE TABLE") == 2 and "old" in ddl and "either" not in ddl
    project.write("inputs.sql", ddl.replace("  `*` UNKNOWN", "  either INT", 1))  # b comes first
    assert project.check("--catalog", "inputs.sql") == 1
    assert project.sources("s3://out/c")["either"] == {"s3://in/b.either"}, project.out


def test_trouble_is_counted_and_stops_no_other_job(shop):
    shop.job("import no_such_module\nspark.table('orders').show()", "a.py")
    shop.job("spark.table('orders').count()\n{}['key']", "b.py")
    shop.job("for _ in range(2): spark.range(1).write.parquet('twice')", "c.py")
    shop.job("spark.table('orders').rdd.reduceByKey(max).toDF().show()\nspark.sql('''\n  SELECT id,\n  amonut FROM orders''')", "d.py")
    shop.job("try: spark.table('orders').select('a').show()\nexcept Exception: pass", "e.py")
    shop.job(
        "from pyspark.errors import AnalysisException\ntry: spark.table('orders').select('a').schema\nexcept AnalysisException: pass",
        "f.py",
    )
    shop.job("spark.table('orders').show(", "g.py")
    shop.job("spark.table('t')\nwhile True: pass", "h.py")
    shop.job("import os\nspark.table('t')\nos._exit(3)", "i.py")
    assert shop.check("--job-timeout", "5s") == 1
    assert [(finding.split(":")[:2], finding.split(" ", 1)[1]) for finding in shop.findings] == [
        (["a.py", "2"], "error [JOB_FAILED]"),
        (["b.py", "3"], "error [JOB_FAILED]"),
        (["c.py", "2"], "error [PATH_ALREADY_EXISTS]"),
        (["d.py", "5"], "error [UNRESOLVED_COLUMN.WITH_SUGGESTION]"),
        (["d.py", "2"], "error [INCQL_UNSUPPORTED]"),
        (["e.py", "2"], "error [UNRESOLVED_COLUMN.WITH_SUGGESTION]"),
        (["g.py", "2"], "error [JOB_FAILED]"),
        (["h.py", "3"], "error [JOB_FAILED]"),
        (["i.py", "1"], "error [JOB_FAILED]"),
        (["f.py", "3"], "warning [UNRESOLVED_COLUMN.WITH_SUGGESTION]"),
    ], shop.out
    evidence = [json.loads(path.read_text()) for path in (shop.root.parent / "evidence").iterdir()]
    assert sum(d["code"] == "JOB_FAILED" for each in evidence for d in each["diagnostics"]) == 5


def test_a_job_does_no_harm_and_goes_on(project):
    requests = []

    class Service(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        project.write("out/kept.txt", "old")
        project.job(f"""
            import os, pathlib, shutil, socket, sqlite3, subprocess, tempfile, urllib.request
            spark.range(1).write.parquet("out")
            shutil.rmtree("out")
            spark.range(1).write.parquet("out")
            pathlib.Path("new/deep").mkdir(parents=True)
            with open("out/kept.txt", "a") as file: file.write(" and new")
            assert pathlib.Path("out/kept.txt").read_text() == "old and new"
            shutil.copy("job.py", "copy.txt"); os.rename("job.py", "moved.py"); os.remove("out/kept.txt")
            subprocess.run("touch made", shell=True, check=True); os.system("TOKEN=hidden touch made")
            urllib.request.urlopen("http://127.0.0.1:{server.server_port}/").read()
            socket.create_connection(("127.0.0.1", {server.server_port})).sendall(b"GET /raw HTTP/1.0\\r\\n\\r\\n")
            sqlite3.connect("state.db").execute("CREATE TABLE t (a)")
            with tempfile.NamedTemporaryFile() as own: own.write(b"x")
            spark.range(1).toPandas().to_parquet("frame.parquet")
            spark.range(1).write.saveAsTable("last")
        """)
        before = {path: path.is_file() and path.read_bytes() for path in project.root.rglob("*")}
        assert (project.check(), project.findings) == (0, []), project.out
        server.shutdown()
    assert ({path: path.is_file() and path.read_bytes() for path in project.root.rglob("*")}, requests) == (before, [])
    assert [line.split(":")[1] for line in project.section("suppressed")] == ["4", "6", "7", "9", "10", "11", "12", "13", "15"]
    assert "hidden" not in project.out and project.section("writes")[-1].startswith("last")


def test_missing_settings_are_made_up_and_listed(project):
    project.job("""
        import argparse, datetime, os
        parser = argparse.ArgumentParser()
        parser.add_argument("source")
        parser.add_argument("--run-date", required=True, type=datetime.date.fromisoformat)
        parser.add_argument("--target", default="unused")
        args = parser.parse_args()
        spark.table(args.source).where(F.col("day") == args.run_date).write.parquet(f"s3://{os.environ['BUCKET_OF_TEST']}/{args.target}")
    """)
    project.job("import sys\nspark.read.json(sys.argv[1]).write.parquet(sys.argv[2])", "plain.py")
    assert project.check("--arg", "target=given") == 0, project.out
    assert [line.split()[0] for line in project.section("writes")] == ["s3://bucket_of_test/given", "argument_2"]
    assert len(project.section("made up")) == 3
    project.write("pyproject.toml", '[[tool.incql.jobs]]\npath = "plain.py"\nargs = ["s3://a/b", "s3://c/d"]')
    assert (project.check(), project.sources("s3://c/d")) == (0, {"*": {"s3://a/b.*"}})
    project.write("pyproject.toml", "[tool.incql]\ncatalogue = []")
    assert project.check() == 1 and "no setting tool.incql.catalogue" in project.out


def test_notebooks(project):
    project.write("setup.sql", "-- Databricks notebook source\nCREATE WIDGET TEXT zone DEFAULT 'raw';\nUSE ${zone}")
    project.write(
        "load.py",
        """
        # Databricks notebook source
        # MAGIC %run ./setup

        # COMMAND ----------

        # MAGIC %sql
        # MAGIC CREATE TABLE tides AS SELECT port, ';' AS sign FROM gauges WHERE zone = :zone;
        # MAGIC SELECT prot FROM tides
        """,
    )
    cells = [["!ls\n", "%time tides = spark.table('raw.tides')\n", "display(tides.select('height'))"], ["%scala\n", "1"]]
    project.write("look.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]}, indent=1))
    assert project.check() == 1
    assert [finding.split(":")[:2] for finding in project.findings] == [["load.py", "8"], ["look.ipynb", "8"]], project.out
    assert project.last.startswith("2 jobs") and project.sources("raw.tides") == {"port": {"raw.gauges.port"}}


def test_platforms(project):
    project.job(
        """
        import sys
        from awsglue.context import GlueContext
        from awsglue.transforms import ApplyMapping
        glue = GlueContext(spark.sparkContext)
        rows = glue.create_dynamic_frame.from_catalog(database="port", table_name="calls")
        rows = ApplyMapping.apply(frame=rows, mappings=[("imo", "string", "ship", "long"), ("berth", "string", "berth", "string")])
        glue.write_dynamic_frame.from_options(rows, "s3", {"path": "s3://port/calls"}, format="glueparquet")
        """,
        "glue.py",
    )
    project.job(
        """
        from delta.tables import DeltaTable
        def upsert(batch, _):
            ships = DeltaTable.forPath(spark, "s3://port/ships").alias("t")
            ships.merge(batch.alias("s"), "t.ship = s.ship").whenMatchedUpdate(set={"berth": batch.berth}).execute()
            ships.merge(batch.alias("s"), "t.ship = s.ship").whenNotMatchedInsertAll().execute()
            ships.delete(F.col("sunk"))
        spark.readStream.parquet("s3://port/calls").writeStream.foreachBatch(upsert).start().awaitTermination()
        """,
        "delta_job.py",
    )
    project.write(
        "pipeline.py",
        """
        from pyspark import pipelines as dp
        @dp.materialized_view
        def busy(): return spark.sql("SELECT berth, count(ship) AS n FROM LIVE.known GROUP BY berth")
        @dp.temporary_view
        def known(): return spark.read.format("delta").load("s3://port/ships")
        """,
    )
    assert (project.check(), project.findings) == (0, []), project.out
    modes = [" ".join(line.split()[:2]) for line in project.section("writes")]
    assert modes == ["s3://port/calls (append)", *["s3://port/ships (merge)"] * 2, "s3://port/ships (delete)", "busy (overwrite)"]
    assert project.sources("busy")["berth"] == {"s3://port/ships.berth", "s3://port/calls.berth", "port.calls.berth"}


def test_what_an_engine_lacks_is_a_finding_only_when_asked(shop):
    shop.job("spark.table('orders').select(F.exists(F.array('id'), lambda x: x > 0).alias('a')).write.format('orc').saveAsTable('t')")
    assert shop.check() == 0
    assert (shop.check("--backend", "datafusion"), shop.findings[0].split(" ", 1)[1]) == (1, "error [INCQL_UNCOVERED]")


def test_sarif(shop):
    shop.write("odd name#1.sql", "SELECT 'é', amonut FROM orders")
    assert shop.check("--format", "sarif") == 1
    ((result,),) = [run["results"] for run in json.loads(shop.out)["runs"]]
    assert (result["ruleId"], result["level"]) == ("UNRESOLVED_COLUMN.WITH_SUGGESTION", "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "odd%20name%231.sql", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 1, "startColumn": 13, "endColumn": 19},
    }


def test_a_command_is_guarded_too(project):
    project.job("open('made', 'w').close()\nspark.table('t').write.saveAsTable('u')")
    done = project.run("submit", "--dry-run", "--", sys.executable, "job.py")
    assert done.returncode == 0 and "job.py:2: writing made" in done.stdout and not (project.root / "made").exists(), done.stderr
    assert done.stdout.endswith("1 job, 1 read, 1 written, 0 errors, 0 warnings; only what the command sent was seen\n")


def test_a_finding_quotes_a_line_that_only_names_a_url(project):
    project.write("job.sql", "CREATE TABLE pages (page_url STRING);\nSELECT page_url, titel FROM pages")
    assert project.check() == 1
    assert "  SELECT page_url, titel FROM pages" in project.out


def test_delta_table_is_checked_as_its_statements_are(shop):
    job = """
        from delta.exceptions import ConcurrentAppendException
        from delta.tables import DeltaTable
        orders = DeltaTable.forName(spark, "orders")
        source = spark.table("orders").select("id", "{column}").alias("s")
        try:
            orders.alias("t").merge(source, orders.toDF().id == source.id).whenMatchedUpdate(set={{"t.amount": "s.amount"}}).execute()
        except ConcurrentAppendException:
            orders.delete()
        orders.update(orders.toDF().id > 1, {{"amount": F.col("amount") * 2}})
        DeltaTable.forPath(spark, "stock").merge(source, "sku = s.id").withSchemaEvolution().whenNotMatchedInsertAll().execute()
        """
    shop.job(job.format(column="amount"))
    assert (shop.check(), shop.findings) == (0, []), shop.out
    assert [line.split()[1] for line in shop.section("writes")] == ["(merge)", "(update)", "(merge)"]
    shop.job(job.format(column="amonut"))
    assert (shop.check(), len(shop.findings)) == (1, 1), shop.out
    assert 'select("id", "amonut")' in shop.out


def test_columns_of_avro_that_are_matched_by_position_have_conservative_sources(shop):
    shop.job("""
        spark.table('orders').select('id', 'customer').write.save('s3://lake/a', 'avro')
        reader = spark.read.format('avro').schema('customer long, id string')
        reader.load('s3://lake/a', positionalFieldMatching=True).select('customer').write.saveAsTable('t')
    """)
    assert shop.check() == 0, shop.out
    assert shop.sources("t") == {"customer": {"s3://lake/a.customer", "orders.id?", "orders.customer?"}}
