"""The Spark adapter on a Spark that has Delta Lake: each statement does through it what it does without it. Run make test-lake."""

import os

import conform
import pytest
from pyspark.errors import PySparkException

SETUP = [
    "CREATE OR REPLACE TABLE {t} (id INT, c1 STRING, s STRUCT<a: INT, `b-c`: DATE>, n TINYINT, p INT) USING delta PARTITIONED BY (p)",
    "INSERT INTO {t} SELECT id, concat('v', id), struct(id, DATE'2024-01-01'), id, id % 2 FROM range(6)",
    "CREATE OR REPLACE TEMP VIEW news AS SELECT int(id) id, 'it\\'s' c1, named_struct('a', 9, 'b-c', DATE'2025-01-01') s, 7Y n, 3 p"
    " FROM range(4, 9)",
]
MERGE = "MERGE INTO {t} t USING news s ON t.id = s.id "
STATEMENTS = [
    "DELETE FROM {t}",
    "DELETE FROM {t} WHERE p = 1",
    "DELETE FROM {t} x WHERE x.s.a > 3 OR c1 LIKE '%0'",
    "UPDATE {t} SET c1 = upper(c1), s.a = id * 2 WHERE id < 3",
    "UPDATE {t} x SET x.c1 = NULL, p = n",
    "UPDATE {t} SET n = id + 200",
    MERGE + "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
    MERGE + "WHEN MATCHED AND t.p = 0 THEN DELETE WHEN MATCHED THEN UPDATE SET c1 = t.c1 || s.c1, t.s.a = s.n "
    "WHEN NOT MATCHED AND id > 6 THEN INSERT (id, p) VALUES (id, -id) "
    "WHEN NOT MATCHED BY SOURCE AND id = 0 THEN DELETE WHEN NOT MATCHED BY SOURCE THEN UPDATE SET n = n + id",
    "MERGE INTO {t} t USING (SELECT id % 2 AS k FROM news) ON id = k WHEN MATCHED THEN UPDATE SET n = k",
    "MERGE INTO {t} t USING (WITH w AS (SELECT max(id) m FROM {t}) SELECT * FROM w UNION ALL SELECT m - 1 FROM w) ON id = m "
    "WHEN MATCHED THEN DELETE",
    "INSERT OVERWRITE {t} SELECT * FROM {t} WHERE id > 2",
    "INSERT OVERWRITE {t} PARTITION (p = 1) SELECT id, c1, s, n FROM news",
]


@pytest.fixture(scope="module")
def endpoints(serve):
    cluster = f"sc://{os.environ['SPARK']}"
    return {"direct": conform.Endpoint(cluster), "passed_on": conform.Endpoint(serve("--backend", cluster))}


def outcome(endpoint, table, statement, caches=False):
    with endpoint.fresh(tuple(sql.format(t=table) for sql in SETUP)) as spark:
        for name in [table, "news"] * caches:
            spark.sql(f"CACHE TABLE {name}")
        try:
            answer = conform.result(spark.sql(statement.format(t=table)), ordered=False)["rows"]
        except PySparkException as error:
            answer = error.getCondition()
        rows = sorted(spark.table(table).collect(), key=repr)
        spark.sql(f"DROP TABLE {table}")
        return answer, rows


@pytest.mark.parametrize(("statement", "caches"), [*((sql, False) for sql in STATEMENTS), (STATEMENTS[3], True), (STATEMENTS[7], True)])
def test_a_change_is_that_of_delta_lake(endpoints, statement, caches):
    direct, passed_on = (outcome(endpoint, f"incql_{name}", statement, caches) for name, endpoint in endpoints.items())
    assert passed_on == direct
