"""Plans that DataFusion's own producer writes give DataFusion's rows. The TPC-H ones need TPC_DATA."""

import decimal
import math
import os
import pathlib
import re
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import INCQLC
from datafusion import SessionContext, substrait

TPC_DATA = pathlib.Path(os.environ["TPC_DATA"]) if os.environ.get("TPC_DATA") else None


def context(folder):
    session = SessionContext()
    for path in folder.glob("*.parquet"):
        session.register_parquet(path.stem, str(path))
    return session


def produce(session, query, path):
    plan = substrait.Serde.serialize_to_plan(query, session)
    path.write_bytes(plan.to_json().encode() if path.suffix == ".json" else plan.encode())
    return path


def incqlc(*words):
    return subprocess.run([INCQLC, *map(str, words)], capture_output=True, check=False)


def output(*words):
    done = incqlc(*words)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def rows(table, ordered):
    found = list(zip(*(column.to_pylist() for column in table.columns), strict=True))
    return found if ordered else sorted(found, key=str)


def close(a, b):
    """Where a quotient or an average has no exact value, DataFusion cuts it and Spark rounds it."""
    if isinstance(a, decimal.Decimal) and isinstance(b, decimal.Decimal):
        scale = -b.as_tuple().exponent
        return a.as_tuple().exponent == -scale and abs(a - b) <= (decimal.Decimal(1).scaleb(-scale) if scale >= 6 else 0)
    return math.isclose(a, b, rel_tol=1e-9) if isinstance(a, float) and isinstance(b, float) else type(a) is type(b) and a == b


def check(session, folder, query, path, ordered):
    got = pa.ipc.open_stream(output("run", "--format", "arrow", "--catalog", folder, produce(session, query, path))).read_all()
    want = session.sql(query).to_arrow_table()
    assert got.column_names == want.column_names
    for a, b in zip(rows(got, ordered), rows(want, ordered), strict=True):
        assert all(map(close, a, b)), (a, b)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    price = pa.array([decimal.Decimal("1.25"), None, decimal.Decimal("-7.10"), decimal.Decimal("3.00")], pa.decimal128(9, 2))
    day = pa.array([0, 59, None, 20000], pa.date32())
    pq.write_table(pa.table({"n": [-7, 2, 2, None], "s": ["a_b", "Ab", None, "a\\b"], "price": price, "day": day}), folder / "t.parquet")
    pq.write_table(pa.table({"m": [2, 3, None]}), folder / "u.parquet")
    return folder


@pytest.mark.parametrize("suffix", ["binpb", "json"])
@pytest.mark.parametrize(
    "query",
    [
        "SELECT 1 AS one",
        "SELECT n FROM t WHERE false",
        "SELECT * FROM (VALUES (1, 'a'), (2, NULL)) v(a, b)",
        "SELECT n / 2 AS a, n % 2 AS b, -n AS c, abs(n) AS d, price * price AS e, price / 3 AS f, n / 2.0 AS g FROM t",
        r"SELECT s LIKE 'a\_b' AS a, s NOT LIKE '_b%' AS b, concat(s, 'x') AS c, upper(s) AS d, substr(s, 2) AS e FROM t",
        "SELECT extract(month FROM day) AS a, day > DATE '1970-02-01' AS b, coalesce(n, 0) AS c, n IS DISTINCT FROM 2 AS d FROM t",
        "SELECT CASE WHEN n > 0 THEN 'up' WHEN n < 0 THEN 'down' END AS a, n IN (2, 3, 4, 5, NULL) AS b, try_cast(s AS int) AS c FROM t",
        "SELECT n, count(*) AS a, count(DISTINCT s) AS b, avg(price) AS c, avg(n) AS d, max(s) FILTER (WHERE price > 0) AS e "
        "FROM t GROUP BY n",
        "SELECT stddev(n) AS a, stddev_pop(n) AS b, var(n) AS c, var_pop(n) AS d FROM t",
        "SELECT n FROM (SELECT n, rank() OVER (ORDER BY n) AS r FROM t) WHERE r <= 2",
        "SELECT n, m FROM t FULL JOIN u ON n = m",
        "SELECT n, m FROM t, u",
        "SELECT n FROM t WHERE n < 0 OR EXISTS (SELECT 1 FROM u WHERE m = n)",
        "SELECT n, (SELECT count(*) FROM u WHERE m = n) AS c FROM t",
        "SELECT n FROM t INTERSECT SELECT m FROM u",
        "SELECT n FROM t UNION SELECT m FROM u",
        "SELECT n, rank() OVER (ORDER BY n DESC) AS a, sum(n) OVER (ORDER BY n) AS b, lag(n) OVER (ORDER BY price) AS c FROM t",
        "SELECT price FROM t ORDER BY price DESC LIMIT 2 OFFSET 1",
    ],
)
def test_a_plan_gives_its_producers_rows(query, suffix, shop, tmp_path):
    check(context(shop), shop, query, tmp_path / f"plan.{suffix}", ordered="LIMIT" in query)


def test_the_commands_need_no_tables(shop, tmp_path):
    old = produce(context(shop), "SELECT s, sum(price) AS total FROM t GROUP BY s", tmp_path / "old.binpb")
    new = produce(context(shop), "SELECT s FROM t", tmp_path / "new.json")
    assert b"1,total,t,price,value,exact" in output("lineage", "--format", "csv", old)
    assert b"ReadRel.named_table" in output("inspect", "--format", "json", old)
    assert b"sum(" in output("compile", "--emit", "spark", old)
    changed = incqlc("diff", old, new)
    assert changed.returncode == 1
    assert b"total" in changed.stdout
    assert b"TABLE_OR_VIEW_NOT_FOUND" in incqlc("run", old).stderr


def tpch_queries():
    if TPC_DATA is None:
        return []
    _, *parts = re.split(r"^-- case: *(\S+) *\n", (TPC_DATA.parent / "public/tpch.sql").read_text(), flags=re.MULTILINE)
    return [pytest.param(text, id=name) for name, text in zip(parts[::2], parts[1::2], strict=True)]


@pytest.mark.parametrize("query", tpch_queries())
def test_tpch(query, tmp_path):
    folder = TPC_DATA / "tpch"
    check(context(folder), folder, query, tmp_path / "plan.binpb", ordered=True)
