"""What only many rows or many values reach: streamed Python functions, wide pivots and parallel scans. Arithmetic gives the answers."""

import collections
import itertools
import random

import pandas as pd
import pytest
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import functions as F


def test_a_partition_is_one_call_with_its_rows_in_order(spark):
    def summary(batches):
        ids = [batch.id.tolist() for batch in batches]
        flat = list(itertools.chain(*ids))
        yield pd.DataFrame({"sizes": [[len(batch) for batch in ids]], "first": flat[0], "in_order": flat == sorted(flat)})

    schema = "sizes array<int>, first long, in_order boolean"
    assert spark.range(0, 25_000, 1, 1).mapInPandas(summary, schema).collect() == [([10_000, 10_000, 5_000], 0, True)]
    assert spark.range(0, 36_000, 1, 3).mapInPandas(summary, schema).collect() == [([10_000, 2_000], n, True) for n in (0, 12_000, 24_000)]


def test_a_function_may_stop_reading_and_a_query_may_stop_asking(spark):
    def first_batch(batches):
        yield next(batches)

    def endless(batches):
        yield from itertools.repeat(next(batches))

    rows = spark.range(0, 3_000_000, 1, 1)
    assert rows.mapInArrow(first_batch, "id long").count() == 10_000
    assert rows.mapInArrow(endless, "id long").limit(25_000).count() == 25_000
    assert rows.limit(5).mapInArrow(first_batch, "id long").count() == 5


def test_a_late_failure_on_either_side_of_a_function_is_the_querys(spark):
    def picky(batches):
        for batch in batches:
            if batch.id.max() > 30_000:
                raise ValueError("too far")
            yield batch

    rows = spark.range(0, 500_000, 1, 1)
    with pytest.raises(PythonException, match="too far"):
        rows.mapInPandas(picky, "id long").count()
    failing = rows.selectExpr("id DIV (400000 - id) AS id")
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        failing.mapInArrow(lambda batches: batches, "id long").count()
    with pytest.raises(PySparkException, match="DIVIDE_BY_ZERO"):
        failing.groupBy("id").applyInArrow(lambda table: table, "id long").count()


def test_python_functions_feed_one_another(spark):
    twice = F.udf(lambda n: 2 * n, "long")
    rows = spark.range(30_000).select(twice("id").alias("id"))
    for _ in range(3):
        rows = rows.mapInArrow(lambda batches: batches, "id long").groupBy(F.col("id") % 7).applyInArrow(lambda table: table, "id long")
    assert rows.select(F.sum(twice("id"))).first()[0] == 4 * sum(range(30_000))


@pytest.mark.parametrize("padding", [0, 1500], ids=["held", "sorted"])
def test_each_group_comes_whole_and_in_order(spark, padding):
    def summary(key, table):
        import pyarrow as pa

        ids = table["id"].to_pylist()
        return pa.table({"k": [key[0].as_py()], "ids": [ids]}, pa.schema([("k", pa.string()), ("ids", pa.list_(pa.int64()))]))

    rows = (
        spark.range(60_000)
        .selectExpr("id", "nullif(concat('group ', id * id % 401), 'group 0') AS k")
        .withColumn("wide", F.lit("x" * padding))
    )
    expected = collections.defaultdict(list)
    for n in range(60_000):
        expected[f"group {n * n % 401}" if n % 401 else None].append(n)
    assert dict(rows.groupBy("k").applyInArrow(summary, "k string, ids array<long>").collect()) == expected


def test_both_sides_of_a_cogroup_meet(spark):
    left, right = spark.range(40_000).selectExpr("id % 100 AS k"), spark.range(30_000).selectExpr("id % 100 + 50 AS k")
    sizes = left.groupBy("k").cogroup(right.groupBy("k"))
    got = sizes.applyInPandas(lambda key, a, b: pd.DataFrame([(key[0], len(a), len(b))]), "k long, a long, b long").collect()
    assert sorted(got) == [(k, 400 * (k < 100), 300 * (k >= 50)) for k in range(150)]


MEASURES = [
    ["sum(v)"],
    ["count(v)", "count(DISTINCT v)", "max(v) + 1"],
    ["sort_array(collect_list(v))", "count(1)"],
    ["first(v)", "min(string(v))"],
    ["avg(CAST(v AS DECIMAL(20, 2)))", "median(v)"],
    ["sum(v) FILTER (WHERE v > 2)", "sum(10 DIV (ok - 1))"],
]


@pytest.mark.parametrize("column", ["{}", "string({})", "{} * -0.5D", "array({})"])
@pytest.mark.parametrize("keys", [[], ["g"]])
def test_a_wide_pivot_has_the_cells_of_narrow_ones(spark, column, keys):
    draw = random.Random(column)
    rows = [(draw.choice([None, 1, 2]), draw.choice([None, *range(14)]), draw.choice([None, *range(6)])) for _ in range(90)]
    frame = spark.createDataFrame([*rows, (3, 99, 1)], "g int, n int, v int").coalesce(1)
    frame.selectExpr("*", f"{column.format('n')} AS k", "if(n = 99, 1, 2) AS ok").createOrReplaceTempView("cells")
    names = [column.format(n) for n in [*range(15), "int(NULL)"]]

    def pivot(measures, some):
        aliased = ", ".join(f"{measure} AS m{i}" for i, measure in enumerate(measures))
        constants = ", ".join(some)
        source = f"SELECT {', '.join([*keys, 'k', 'v', 'ok'])} FROM cells"
        query = f"SELECT * FROM ({source}) PIVOT ({aliased}, max(ok + v) AS rest FOR k IN ({constants}))"
        return {tuple(row[: len(keys)]): list(row[len(keys) :]) for row in spark.sql(query).collect()}

    for measures in MEASURES:
        parts = [pivot(measures, names[start : start + 4]) for start in range(0, 16, 4)]
        assert pivot(measures, names) == {key: [cell for part in parts for cell in part[key]] for key in parts[0]}, measures


def test_a_large_text_file_keeps_its_order_where_that_shows(spark, tmp_path):
    count = 400_000
    (tmp_path / "n.csv").write_text("".join(f"{n},{n % 3},some more text\n" for n in range(count)))
    rows = spark.read.csv(str(tmp_path / "n.csv"), "n int, k int, t string")
    assert rows.select(F.sum("n"), F.count("t")).first() == (sum(range(count)), count)
    assert sorted(rows.groupBy("k").agg(F.first("n"), F.last("n")).collect()) == [(0, 0, count - 1), (1, 1, count - 3), (2, 2, count - 2)]
    assert rows.where("k = 0").toArrow()["n"].to_pylist() == list(range(0, count, 3))
    rows.write.csv(str(tmp_path / "copy"))
    assert "".join(part.read_text() for part in sorted((tmp_path / "copy").glob("part-*"))) == (tmp_path / "n.csv").read_text()
