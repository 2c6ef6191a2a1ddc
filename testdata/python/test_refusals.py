"""What the server does where Spark's recorded answers cannot say: refusals, restrictions and saved plans."""

import inspect
import uuid

import grpc
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from google.protobuf import json_format
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql.connect import proto


def refusal(action):
    with pytest.raises(PySparkException) as raised:
        action()
    return raised.value.getCondition(), str(raised.value)


def test_streaming_is_refused(spark):
    code, text = refusal(lambda: spark.readStream.format("rate").load().columns)
    assert code == "INCQL_UNSUPPORTED" and "Read.is_streaming" in text


def test_a_refusal_names_the_call_site(spark):
    column, line = F.col("id"), inspect.currentframe().f_lineno
    plan = spark.range(1).select(column)._plan.to_proto(spark.client)
    plan.root.project.expressions[0].typed_aggregate_expression.SetInParent()
    code, text = refusal(lambda: spark.client.to_table(plan, {}))
    assert code == "INCQL_UNSUPPORTED" and "typed_aggregate_expression" in text and f"test_refusals.py:{line}" in text


def test_a_field_from_a_newer_client_is_unknown(spark):
    plan = spark.range(3).limit(1)._plan.to_proto(spark.client)
    plan.root.limit.MergeFromString(b"\xf8\x06\x01")
    code, text = refusal(lambda: spark.client.to_table(plan, {}))
    assert code == "INCQL_UNKNOWN" and "Limit.field_111" in text


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("spark.sql.legacy.allowNegativeScaleOfDecimal", "true", "INCQL_UNSUPPORTED"),
        ("spark.sql.catalog.spark_catalog", "com.example.Catalog", "INCQL_UNSUPPORTED"),
        ("spark.sql.extensions", "com.example.Masks", "CANNOT_MODIFY_STATIC_CONFIG"),
        ("spark.sql.legacy.timeParserPolicy", "EXCEPTION", "INCQL_UNSUPPORTED"),
        ("spark.sql.warehouse.dir", "x", "CANNOT_MODIFY_STATIC_CONFIG"),
    ],
)
def test_a_key_that_would_change_results_is_refused(spark, key, value, code):
    assert refusal(lambda: spark.conf.set(key, value))[0] == code
    assert spark.conf.get(key, None) != value


def test_builder_options(url):
    builder = SparkSession.builder.remote(url).appName("job").config("spark.sql.shuffle.partitions", 3)
    spark = builder.config("spark.sql.ansi.enabled", False).create()
    assert (spark.conf.get("spark.sql.shuffle.partitions"), spark.sql("SELECT 1 / 0").first()[0]) == ("3", None)
    spark.stop()


def test_a_refused_builder_option_is_not_passed_over(url):
    def job():
        SparkSession.builder.remote(url).config("spark.sql.legacy.timeParserPolicy", "EXCEPTION").create().range(1).collect()

    assert refusal(job)[0] == "INCQL_UNSUPPORTED"


def test_a_frame_that_spark_would_wrap_around_is_an_error(spark):
    spark.conf.set("spark.sql.ansi.enabled", False)
    query = "SELECT count(*) OVER (ORDER BY x RANGE BETWEEN CURRENT ROW AND 1 FOLLOWING) FROM VALUES (1), ({}) t(x)"
    assert spark.sql(query.format(2**31 - 2)).collect() == [(1,), (1,)]
    with pytest.raises(PySparkException, match="ARITHMETIC_OVERFLOW"):
        spark.sql(query.format(2**31 - 1)).collect()


def test_a_retried_command_runs_once(spark):
    plan = proto.Plan(command={"create_dataframe_view": {"name": "once", "input": spark.range(1)._plan.plan(spark.client)}})
    ids = {"session_id": spark.session_id, "user_context": {"user_id": spark.client._user_id}, "operation_id": str(uuid.uuid4())}
    request = proto.ExecutePlanRequest(**ids, plan=plan, request_options=[{"reattach_options": {"reattachable": True}}])
    stub = spark.client._stub
    assert list(stub.ExecutePlan(request)) == list(stub.ExecutePlan(request))
    stub.ReleaseExecute(proto.ReleaseExecuteRequest(**ids, release_all={}))
    with pytest.raises(grpc.RpcError, match="OPERATION_ABANDONED"):
        list(stub.ExecutePlan(request))


def test_explain_shows_prisms_plans(spark):
    text = spark.range(3).filter("id > 1")._explain_string(extended=True)
    assert all(part in text for part in ("== Ingress Plan ==", "== Analyzed Plan ==", "filter (id#1 >", "== Lowered for duckdb =="))


def test_input_files(spark, tmp_path):
    pq.write_table(pa.table({"n": [1]}), tmp_path / "a.parquet")
    assert spark.read.parquet(str(tmp_path)).inputFiles() == [(tmp_path / "a.parquet").as_uri()]


def test_a_saved_plan_compiles_and_runs(spark, incqlc, tmp_path):
    plan = spark.range(3).groupBy((F.col("id") % 2).alias("odd")).count().orderBy("odd")._plan.to_proto(spark.client)
    (tmp_path / "plan.binpb").write_bytes(plan.SerializeToString())
    (tmp_path / "plan.json").write_text(json_format.MessageToJson(plan))
    saved = sorted(tmp_path.iterdir())
    assert [incqlc("run", "--format", "csv", path) for path in saved] == ["odd,count\n0,2\n1,1\n"] * 2
    assert len({incqlc("compile", "--emit", "duckdb", path) for path in saved}) == 1


def test_parquet_that_cannot_be_read_or_written_as_spark_would(spark, tmp_path):
    def read(column, **keys):
        pq.write_table(pa.table({"c": column}, metadata={f"org.apache.spark.{key}": text for key, text in keys.items()}), tmp_path / "f")
        spark.read.parquet(str(tmp_path / "f")).selectExpr("string(c)").collect()

    def write(key, setting, literal):
        spark.conf.set("spark.sql.session.timeZone", "Europe/Paris")
        spark.conf.set(f"spark.sql.parquet.{key}", setting)
        spark.sql(f"SELECT {literal} AS c").write.parquet(str(tmp_path / key))

    instant = pa.timestamp("us", "UTC")
    for action, message in [
        (lambda: read(pa.array([2**63 - 1], instant)), "cannot hold the TIMESTAMP"),
        (lambda: read(pa.array([-(10**16)], instant), version="2.4.8", timeZone="Europe/Oslo"), "Europe/Oslo"),
        (lambda: write("int96RebaseModeInWrite", "LEGACY", "TIMESTAMP'1200-01-01'"), "legacy calendar"),
    ]:
        with pytest.raises(PySparkException, match=f"INCQL_UN.*{message}"):
            action()


@pytest.mark.parametrize("item", ["DATE'2024-01-01' - s", "lag('a', 1, s) OVER (ORDER BY s)", "initcap(s)", "substring_index('a', 'b', s)"])
def test_a_collation_that_would_not_hold_is_refused(spark, item):
    with pytest.raises(PySparkException, match="INCQL_UNSUPPORTED.*collation"):
        spark.sql(f"SELECT {item} FROM VALUES ('1' COLLATE UTF8_LCASE) t(s)").collect()
