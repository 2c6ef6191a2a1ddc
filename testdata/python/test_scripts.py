"""SQL scripts and substitution where Spark's recorded answers cannot say: refusals, dry runs and secrets."""

import subprocess

import pytest
from conftest import INCQLC
from pyspark.errors import PySparkException


def condition(spark, text):
    with pytest.raises(PySparkException) as raised:
        spark.sql(text).collect()
    return raised.value.getCondition()


def test_no_handler_takes_a_refusal(spark):
    script = "BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 'caught'; SELECT {}; END"
    assert spark.sql(script.format("1 / 0")).collect() == [("caught",)]
    assert condition(spark, script.format("'a' COLLATE ja < 'b'")) == "INCQL_UNSUPPORTED"


@pytest.mark.parametrize("key", ["fs.s3a.secret.key", "job.password", "env:HOME", "system:user.home", "never.set"])
def test_no_secret_and_nothing_of_the_server_is_substituted(spark, key):
    spark.conf.set("spark.hadoop.fs.s3a.secret.key", "hidden")
    spark.sql("SET job.password = hidden")
    assert condition(spark, f"SELECT '${{{key}}}'") == "INCQL_UNSUPPORTED"


@pytest.mark.parametrize("emit", ["substrait-json", "duckdb"])
def test_compile_makes_up_no_value_for_a_variable(emit):
    script = "DECLARE n BIGINT; SET VAR n = (SELECT max(id) FROM range(3)); SELECT n"
    result = subprocess.run([INCQLC, "compile", "--emit", emit, "-e", script], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "a variable that a query sets" in result.stderr


SCRIPT = """
CREATE TABLE src (n INT); CREATE TABLE small (n INT); CREATE TABLE large (n INT);
BEGIN
  DECLARE most INT DEFAULT 0;
  SET most = (SELECT max(n) FROM src);
  WHILE most > 0 DO
    IF most > 9 THEN INSERT INTO large SELECT n FROM src;
    ELSE INSERT INTO small SELECT {} FROM src;
    END IF;
  END WHILE;
END;
"""


def check(folder, column):
    (folder / "job.sql").write_text(SCRIPT.format(column))
    command = [INCQLC, "check", "--evidence", "evidence", "job.sql"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_a_check_has_the_lineage_of_every_branch(incqlc, tmp_path):
    assert check(tmp_path, "n + 1").returncode == 0
    lineage = incqlc("lineage", tmp_path / "evidence")
    for table in ("small", "large"):
        assert "src.n" in lineage.split(f"== {table} ==")[1].split("==")[0]


def test_a_check_names_the_place_of_a_mistake_in_a_branch(tmp_path):
    result = check(tmp_path, "m")
    assert result.returncode == 1
    assert "job.sql:8:35" in result.stdout + result.stderr
