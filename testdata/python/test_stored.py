"""What a release stored opens, whole, in this one. testdata/stored has a sample of each format version, which is never rewritten."""

import json
import shutil

import pytest
from conftest import ROOT

STORED = ROOT / "testdata/stored"


def within(old, new):
    """Whether new has all that old has. A later release may add fields."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_evidence_of_version_1(incqlc):
    path = STORED / "evidence-1.json"
    assert within(json.loads(path.read_text()), json.loads(incqlc("inspect", "--format", "json", path)))


@pytest.mark.parametrize(("version", "table"), [(1, "shop.t"), (2, "main.shop.t"), (3, "main.shop.t")])
def test_a_warehouse(incqlc, tmp_path, version, table):
    warehouse = shutil.copytree(STORED / f"warehouse-{version}", tmp_path / "moved")
    script = f"INSERT INTO {table} VALUES (5, 'y'); CREATE TABLE more (n INT); SELECT * FROM v ORDER BY b"
    assert incqlc("run", "--warehouse", warehouse, "--format", "csv", "-e", script) == "b,p\n2,x\n6,y\n"
    assert incqlc("run", "--warehouse", warehouse, "--format", "csv", "-e", "SELECT count(*) n FROM v, more") == "n\n0\n"


def test_functions_collations_and_bindings_of_format_3(incqlc, tmp_path):
    warehouse = shutil.copytree(STORED / "warehouse-3", tmp_path / "moved")

    def run(script):
        return incqlc("run", "--warehouse", warehouse, "--format", "csv", "-e", script).splitlines()[1:]

    assert run("SELECT twice(), twice(n) FROM upto(2) ORDER BY n") == ["42,2", "42,4"]
    assert run("SELECT count(*) FROM names WHERE name = 'ANN'") == ["1"]
    assert run("ALTER TABLE names ADD COLUMN n INT; SELECT * FROM evolving") == ["Ann,"]


def test_views_that_lack_the_names_of_their_queries(incqlc, tmp_path):
    warehouse = shutil.copytree(STORED / "warehouse-1-views", tmp_path / "moved")

    def run(script):
        return incqlc("run", "--warehouse", warehouse, "--format", "csv", "-e", script)

    assert run("INSERT INTO t VALUES (1, 2); SELECT * FROM renamed") == "x,y\n1,2\n"
    run("DROP TABLE t; CREATE TABLE t USING parquet AS SELECT 2 AS b, 1 AS a")
    assert run("SELECT * FROM every") == "a,b\n1,2\n"
    assert run("SELECT * FROM swapped") == "b,a\n1,2\n"
    assert run("SELECT * FROM unnamed") == "(a + 1)\n2\n"


def test_a_delta_table(incqlc, tmp_path):
    """It has a checkpoint, deletion vectors, mapped columns and a change feed."""
    path = shutil.copytree(STORED / "delta-1", tmp_path / "moved")

    def run(script):
        return incqlc("run", "--format", "csv", "-e", script.replace("$t", f"delta.`{path}`")).split()[1:]

    assert run("SELECT * FROM $t VERSION AS OF 1 ORDER BY id") == ["1,north,1.50,2", "2,north,2.50,4", "3,,,6"]
    changes = run(f"SELECT id, _change_type FROM table_changes_by_path('{path}', 2) ORDER BY ALL")
    assert changes == ["1,delete", "3,update_postimage", "3,update_preimage"]
    assert run("INSERT INTO $t (id) VALUES (4); SELECT * FROM $t ORDER BY id") == ["2,north,2.50,4", "3,,9.00,6", "4,,,8"]
