"""Plans of `compile --target` in stock consumers, beside `incqlc run`."""

import datetime
import json
import re
import subprocess
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import INCQLC

D, DAY, NAN, INF = Decimal, datetime.date, float("nan"), float("inf")
TYPES = dict(i=pa.int32(), j=pa.int32(), n=pa.int64(), d=pa.decimal128(10, 2), x=pa.float64(), s=pa.string(), day=pa.date32(), b=pa.bool_())
ORDINARY = [
    (1, 2, 10, D("1.50"), 1.0, "open", DAY(2024, 1, 31), True),
    (2, 2, -7, D("2.25"), 2.5, "Paid", DAY(2024, 2, 29), False),
    (2, -3, 3, D("-10.05"), -3.5, "paid 1 ", DAY(1969, 12, 31), True),
    (-5, 7, 3, D("1000.01"), 0.125, "", DAY(2025, 11, 1), None),
    (None, 1, None, None, None, None, None, None),
    (7, None, 1, D("0.07"), 40.0, " a_b%", DAY(2024, 1, 31), False),
]
# A plan that is fully covered holds for these too.
EDGES = [
    (2**31 - 1, 0, 2**53 + 1, D("99999999.99"), NAN, "Straße é\n😀", DAY(1, 3, 1), True),
    (-(2**31), -1, -(2**62), D("0.00"), -0.0, "İΣ", DAY(9998, 12, 1), False),
    (0, 0, 0, D("-99999999.99"), INF, "\tx", DAY(1582, 10, 10), None),
    (0, 5, 0, D("0.00"), 0.0, "p", DAY(1970, 1, 1), True),
]
EVERYWHERE = """\
i = j, i < j, i >= 2, i <=> j, d > 2, d = i, s <= 'open', day >= '2024-02-01', b = true, i BETWEEN 1 AND j
x > 2.0, x = 1, x IN (1.0, 2.5), x <=> x
i IN (1, 2), i IN (1, NULL), i NOT IN (j, 7), s IN ('open', ''), NOT (b OR i > 1 OR j > 1), b AND i > 1 AND j > 0, i IS NULL
coalesce(i, j, 0), CASE WHEN i > 1 THEN s WHEN b THEN 'x' END, nullif(i, 2), if(b, d, 1), nvl2(s, 1, 2)
i + j, i - 1, i * j, n + i
abs(i), -i
x + 1, x * x, -x, abs(x)
d + d, d - 1, d * d, d * 1.125, abs(d), -d
i / j, x / 2, CASE WHEN j <> 2 THEN 1 / (j - 2) END
d / 3, d / d
round(x)
floor(x), ceil(x)
exp(x / 64), sin(x), cos(x), tan(x), atan(x)
i IN (1, 2) AND i IN (7, 8), i NOT IN (1, 2) OR i NOT IN (7, 8), i = 1 AND i = 2, i IN (1, 2) OR i NOT IN (1, 2)
s LIKE 'p%', s LIKE '%n', s LIKE '%ai%', s LIKE 'open', startswith(s, 'p'), endswith(s, 'd'), contains(s, '_')
year(day), day + 1, date_sub(day, 30), datediff(day, DATE'2024-01-01')
CAST(i AS STRING) a, CAST(i AS BIGINT) b, CAST(i AS DOUBLE) c, CAST(i AS DECIMAL(12, 1)) d, CAST(day AS STRING)
CAST(d AS DOUBLE), CAST(n AS DOUBLE)
count(*), count(s), sum(d), avg(d), min(d), max(s), min(day), max(i)
sum(i), sum(n), avg(i)
sum(x), avg(x), min(x), max(x)
b, count(*), sum(d), avg(d), max(i + 0L) FROM t GROUP BY b
DISTINCT i, b
coalesce(s, 'x') AS k, sum(if(b, j, 0)), max(nullif(day, DATE'2024-01-31')), count(coalesce(b, i > 1)), min(round(x)) FROM t GROUP BY 1
b, sum(d) AS total, max(d) FROM t GROUP BY b HAVING count(*) > 0 AND sum(d) <> 1 ORDER BY b
i FROM (SELECT coalesce(i, 0) AS i, if(b, s, 'x') AS s FROM t) JOIN t USING (i, s)
x, count(*) FROM t GROUP BY x
count(*), sum(i), max(s) FROM t WHERE i > 100 AND i < 0
t.i, u.s FROM t JOIN t u ON t.i = u.j AND t.n > u.i
t.i, u.s FROM t LEFT JOIN t u ON t.i + 0L = u.j AND u.b
t.i, u.i FROM t FULL JOIN t u USING (n)
i FROM t UNION SELECT j FROM t
i, b FROM t UNION ALL SELECT NULL, true FROM t
i FROM t INTERSECT SELECT j FROM t
i, b FROM t EXCEPT SELECT j, b FROM t
i FROM t WHERE i IN (SELECT j FROM t) AND NOT EXISTS (SELECT 1 FROM t u WHERE u.n = t.j)
i FROM t WHERE b OR i IN (SELECT j FROM t) OR EXISTS (SELECT 1 FROM t u WHERE u.n = t.i AND u.b)
i, (SELECT count(*) + 1 FROM t u WHERE u.j = t.i), (SELECT max(d) FROM t u WHERE u.i = t.i)
* FROM (WITH c AS (SELECT i, sum(x) AS d FROM t GROUP BY i) SELECT a.i, a.d, b.d AS e FROM c a JOIN c b ON a.i = b.i)
s, i FROM t ORDER BY n * -1 DESC NULLS FIRST, s""".splitlines()
ON_DATAFUSION = """\
n div j, i % j
d * d * d * d, d / (d * d + 1), round(d, 1), round(d), round(x, 2)
greatest(i, j), least(s, 'p')
s || '!' || s, substring(s, 2, 3), length(s), trim(s), ltrim(s), rtrim('d ', s), s LIKE '_a%'
upper(s), lower(s)
quarter(day), month(day), day(day), day + INTERVAL 1 MONTH, day - INTERVAL 1 MONTH
CAST(d AS STRING) a, CAST(d AS INT) c, CAST(d AS DECIMAL(10, 1)), CAST(b AS INT) e, CAST(b AS STRING)
CAST(x AS INT), CAST(CAST(i AS STRING) AS BIGINT), CAST(CAST(day AS STRING) AS DATE)
count(DISTINCT i), count(*) FILTER (WHERE b), sum(DISTINCT d), bool_and(b), bool_or(b), min(b), count(i), count(i)
stddev(x), var_pop(x), var_samp(x), stddev_pop(x)
i, b, grouping_id(), count(*), sum(d) FROM t GROUP BY CUBE (i, b)
i, count(*) FROM t WHERE false GROUP BY ROLLUP (i)
s, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, sum(d) OVER w FROM t WINDOW w AS (ORDER BY i)
s, row_number() OVER w, lag(i) OVER w, lead(i, 2, 0) OVER w FROM t WINDOW w AS (PARTITION BY b ORDER BY s)
s, avg(d) OVER (ORDER BY s ROWS 1 PRECEDING), count(*) OVER (ORDER BY n ROWS BETWEEN 9 PRECEDING AND 9 FOLLOWING)
t.i, u.i, v.i, w.i FROM t, t u, t v, t w WHERE t.i = u.i AND u.j = v.j AND v.n = w.n
t.i, u.i FROM t LEFT JOIN t u ON t.i <=> u.i AND t.j = u.j AND t.n >= u.n
i FROM t WHERE i NOT IN (SELECT j FROM t)
i FROM t WHERE i NOT IN (SELECT j FROM t u WHERE u.n > t.n AND j IS NOT NULL)
i, (SELECT max(j) FROM t), (SELECT s FROM t WHERE i = 1) FROM t WHERE d > (SELECT avg(d) FROM t)
i FROM t WHERE 0 < (SELECT count(*) FROM t u WHERE u.i = t.j AND u.b OR u.i = t.j AND u.n > 1)
s FROM (SELECT s FROM t ORDER BY s DESC LIMIT 4) ORDER BY s LIMIT 2 OFFSET 1
* FROM VALUES (1, 'a'), (NULL, 'b') v(k, w) LEFT JOIN t ON k = i""".splitlines()

ON_ACERO = ["i & j, i | j, i ^ j", "1 AS k, d FROM t UNION ALL SELECT i, d FROM t"]


def datafusion(plan, folder):
    from datafusion import SessionContext, substrait

    context = SessionContext()
    context.register_parquet("t", folder / "t.parquet")
    logical = substrait.Consumer.from_substrait_plan(context, substrait.Serde.deserialize_bytes(plan))
    frame = context.create_dataframe_from_logical_plan(logical)
    return pa.Table.from_batches(frame.collect()) if frame.count() else frame.schema().empty_table()


def acero(plan, folder):
    from pyarrow import substrait

    table = pq.read_table(folder / "t.parquet")
    return substrait.run_query(pa.py_buffer(plan), table_provider=lambda *_: table, use_threads=False).read_all()


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    made = [tmp_path_factory.mktemp("rows") for _ in range(2)]
    for folder, rows in zip(made, [ORDINARY, ORDINARY + EDGES], strict=True):
        pq.write_table(pa.table(list(zip(*rows, strict=True)), pa.schema(TYPES)), folder / "t.parquet")
    return made


def command(folder, *words):
    return subprocess.run([INCQLC, *words, "--catalog", folder], capture_output=True, check=False)


def shown(table, query, digits):
    def cell(value):
        return f"{value:.{digits}g}" if isinstance(value, float) or isinstance(value, Decimal) and digits < 17 else repr(value)

    rows = [[cell(value) for value in row] for row in zip(*(column.to_pylist() for column in table.columns), strict=True)]
    kinds = [str(kind).replace("string_view", "string") for kind in table.schema.types]
    return [re.sub(r"_\d$", "", name) for name in table.column_names], kinds, rows if "ORDER BY" in query.split(")")[-1] else sorted(rows)


@pytest.mark.parametrize(
    ("consumer", "query"),
    [(datafusion, query) for query in EVERYWHERE + ON_DATAFUSION] + [(acero, query) for query in EVERYWHERE + ON_ACERO],
)
def test_a_plan_has_sparks_rows_and_at_the_edges_too_unless_it_says_otherwise(folders, consumer, query):
    query = f"SELECT {query}" if query.count("FROM") > query.count("(SELECT") or query[0] == "*" else f"SELECT {query} FROM t"
    plan = command(folders[0], "compile", "--target", consumer.__name__, "-e", query)
    assert plan.returncode == 0, plan.stderr.decode()
    is_partial = b"partially_covered" in plan.stderr
    for folder in folders[:1] if is_partial else folders:
        ours = command(folder, "run", "--format", "arrow", "-e", query)
        if ours.returncode:
            assert folder == folders[1]
            with pytest.raises(Exception, match="(?i)overflow|cast|too large|range"):
                consumer(plan.stdout, folder)
        else:
            digits = 13 if is_partial else 17
            assert shown(consumer(plan.stdout, folder), query, digits) == shown(pa.ipc.open_stream(ours.stdout).read_all(), query, digits)


def test_an_edge_is_named_with_its_place_and_strict_refuses_it(folders):
    words = ["--target", "datafusion", "-e", "SELECT i FROM t WHERE x > 2.0"]
    edge = "`>`, NaN and negative zero may compare otherwise (<text>:1:23)"
    assert command(folders[0], "compile", *words).stderr.decode() == f"partially_covered on datafusion: in {edge}\n"
    strict = command(folders[0], "compile", "--strict", *words)
    assert (strict.returncode, strict.stdout) == (1, b"")
    assert "INCQL_UNCOVERED" in strict.stderr.decode() and edge in strict.stderr.decode()
    evidence = json.loads(command(folders[0], "inspect", "--format", "json", *words).stdout)
    partial = [record["diagnostic"] for record in evidence["adapter_coverage"] if record["state"] != "covered"]
    assert partial == ["in `>` at <text>:1:23, NaN and negative zero may compare otherwise"]


@pytest.mark.parametrize(
    ("target", "query", "cause"),
    [
        ("standard", "SELECT md5(s) FROM t", "`md5`"),
        ("standard", "SELECT explode(array(i)) FROM t", "unnest"),
        ("datafusion", "SELECT CAST(x AS STRING) FROM t", "the cast from DOUBLE to STRING"),
        ("datafusion", "SELECT i FROM t EXCEPT ALL SELECT j FROM t", "EXCEPT ALL"),
        ("datafusion", "SELECT (SELECT max(i) FROM t u WHERE u.j < t.j) FROM t", "subquery"),
        ("datafusion", "SELECT " + " + ".join("x" * 40) + " FROM t", "nests"),
        ("acero", "SELECT sum(d * d) FROM t", "a decimal"),
        ("acero", "SELECT i FROM t LIMIT 1", "LIMIT"),
        ("acero", "SELECT t.i FROM t LEFT JOIN t u ON t.i < u.i", "join"),
    ],
)
def test_what_would_differ_on_ordinary_rows_is_uncovered(folders, target, query, cause):
    message = command(folders[0], "compile", "--target", target, "-e", query).stderr.decode()
    assert "INCQL_UNCOVERED" in message and cause in message and "<text>:1:" in message
