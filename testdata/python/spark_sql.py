"""Spark's own SQL tests, which the repository does not hold. CONFORMANCE names the folder that has their runner."""

import os
import pathlib
import re
import subprocess
import sys

import missed

LEAST_MATCH = 93
# The statements whose golden answer a real Spark need not give either, and why.
OPEN = {
    "describe:(29|31)": "the golden file masks the location and the owner",
    "to_from_avro:(7|8)": "the golden file is of a Spark without its Avro package",
    "scripting/randomly_generated_scripts:(34|67|68|98|113)": "they take a LIMIT of groups that are unsorted or tied",
}


def test_the_files_keep_their_figures(serve, monkeypatch):
    monkeypatch.setenv("TZ", "America/Los_Angeles")  # the default zone of the Spark that wrote the answers
    runner = pathlib.Path(os.environ["CONFORMANCE"]) / "sql_tests.py"
    command = [sys.executable, runner, "--url", serve("--verify"), "--show", "wrong,failed,blocked"]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, errors="replace", check=False).stdout
    print(output.splitlines()[-1])
    assert float(re.search(r"statements: ([\d.]+)% match", output)[1]) >= LEAST_MATCH
    assert [label for label in re.findall(r"^WRONG (\S+)", output, re.M) if not re.fullmatch("|".join(OPEN), label)] == []
    assert re.findall(r"^  got .*(?:INTERNAL_ERROR|no answer in \d+ s).*", output, re.M) == []
    counts = re.findall(r"^(\S+): \d+ match, (\d+) refused, (\d+) failed, \d+ wrong, (\d+) blocked$", output, re.M)
    missed.check_lines("sql_tests", ["{} {} refused, {} failed, {} blocked".format(*row) for row in counts if set(row[1:]) != {"0"}])
