"""Avro, XML and CSV where Spark's recorded answers cannot say: refusals, catalog folders and dry runs."""

import subprocess
import sys

import pytest
from conftest import INCQLC
from pyspark.errors import PySparkException


def refused(action):
    with pytest.raises(PySparkException) as raised:
        action()
    assert raised.value.getCondition() == "INCQL_UNSUPPORTED"
    return str(raised.value)


def test_matching_by_position_needs_the_earlier_columns(spark, tmp_path):
    spark.sql("SELECT 1 AS a, 2 AS b").write.save(str(tmp_path / "t"), "avro")
    frame = spark.read.load(str(tmp_path / "t"), "avro", "x int, y int", positionalFieldMatching=True)
    assert frame.select("x").collect() == [(1,)]
    assert "earlier column" in refused(frame.select("y").collect)
    assert frame.cache().select("y").collect() == [(2,)]


@pytest.mark.parametrize(
    ("name", "option", "text"),
    [("avro", "avroSchemaUrl", "a.avsc"), ("xml", "rowValidationXSDPath", "a.xsd"), ("xml", "multiLine", "false")],
)
def test_an_option_that_is_not_honoured_is_refused(spark, tmp_path, name, option, text):
    assert option in refused(lambda: spark.read.load(str(tmp_path), name, "a int", rowTag="r", **{option: text}).collect())


def test_orc_says_what_to_do(spark, tmp_path):
    assert "convert the files to Parquet" in refused(lambda: spark.read.orc(str(tmp_path)).collect())


def test_the_functions_refuse_the_calendar_of_the_session(spark):
    spark.conf.set("spark.sql.avro.datetimeRebaseModeInWrite", "LEGACY")
    assert spark.sql("SELECT to_avro(1)").collect() == [(b"\2",)]
    assert "CORRECTED" in refused(lambda: spark.sql("SELECT to_avro(DATE'1000-01-01')").collect())


@pytest.mark.parametrize("query", ["to_avro(struct(n)) FROM t WHERE n > 0", "to_avro(n) FROM t JOIN t u USING (n)", "to_avro(int('1'))"])
def test_to_avro_needs_a_schema_where_spark_may_rule_out_nulls(spark, query):
    spark.sql("CREATE TEMPORARY VIEW t AS SELECT nullif(id, 0) AS n FROM range(2)")
    assert "give it the schema" in refused(lambda: spark.sql(f"SELECT {query}").collect())
    assert spark.sql("""SELECT to_avro(n, '"long"') FROM t WHERE n > 0""").collect() == [(b"\2",)]


def test_xml_that_spark_garbles_is_refused_unless_the_mode_fails(spark, tmp_path):
    (tmp_path / "a.xml").write_text("<t>\n<r><a>1 < 2</a></r></t>")
    reader = spark.read.schema("a string").option("rowTag", "r")
    assert "line 2" in refused(reader.xml(str(tmp_path)).collect)
    with pytest.raises(PySparkException, match="a.xml.*MALFORMED_RECORD_IN_PARSING. line 2"):
        reader.xml(str(tmp_path), mode="FAILFAST").collect()


@pytest.mark.parametrize(("content", "more"), [('1,"a\\""\n, \n', {}), ("1,a\n2, \n", {"multiLine": True})])
def test_a_blank_last_field_that_spark_may_take_either_way(spark, tmp_path, content, more):
    (tmp_path / "a.csv").write_text(content)
    reader = spark.read.schema("a string, b string").options(ignoreLeadingWhiteSpace=True, **more)
    assert reader.csv(str(tmp_path)).collect()[-1].b is None
    assert "line 2" in refused(reader.csv(str(tmp_path), nullValue="NA").collect)


def test_a_catalog_folder_has_avro_tables_and_asks_for_the_rows_of_xml(spark, incqlc, tmp_path):
    frame = spark.sql("SELECT 7 AS n")
    frame.write.save(str(tmp_path / "sales"), "avro")
    frame.write.xml(str(tmp_path / "books"), rowTag="r")
    query = ("run", "--catalog", str(tmp_path), "--format", "csv", "-e")
    assert incqlc(*query, "FROM sales") == "n\n7\n"
    assert "rowTag" in subprocess.run([INCQLC, *query, "FROM books"], capture_output=True, text=True).stderr


@pytest.mark.parametrize("name", ["avro", "xml"])
def test_a_check_reads_back_the_types_that_a_run_does(spark, tmp_path, name):
    query = "SELECT 1Y AS z, DATE'2024-01-01' AS day, named_struct('b', 1.5F, 'a', array(1S, 2S)) AS s"
    spark.sql(query).write.save(str(tmp_path / "real"), name, rowTag="r")
    want = spark.read.load(str(tmp_path / "real"), name, rowTag="r").dtypes
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs/job.py").write_text(f"""from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql({query!r}).write.save("out", {name!r}, rowTag="r")
assert spark.read.load("out", {name!r}, rowTag="r").dtypes == {want!r}
""")
    command = [INCQLC, "check", "--python", sys.executable, "--evidence", tmp_path / "evidence"]
    done = subprocess.run(command, cwd=tmp_path / "jobs", capture_output=True, text=True)
    assert done.returncode == 0 and "job.py" in done.stdout, done.stdout
    assert not (tmp_path / "jobs/out").exists()
