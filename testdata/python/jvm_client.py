"""Spark's JVM client against the server. It needs Java 17 and Maven."""

import json
import os
import pathlib
import re
import subprocess
import zipfile

import pytest
from conftest import ROOT

JAVA = ROOT / "testdata/java"


@pytest.fixture(scope="module")
def jars(tmp_path_factory):
    listed = tmp_path_factory.mktemp("maven") / "jars"
    subprocess.run(["mvn", "-q", "-B", "dependency:build-classpath", f"-Dmdep.outputFile={listed}"], cwd=JAVA, check=True)
    return listed.read_text()


def test_the_client_works(serve, jars, tmp_path):
    opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "sun.util.calendar")]
    command = ["java", *opens, "-cp", jars, JAVA / "ClientTest.java", serve(), tmp_path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count("passed: ") == 5


def test_each_condition_has_the_parameters_that_the_client_needs(jars):
    jar = next(path for path in jars.split(os.pathsep) if pathlib.Path(path).name.startswith("spark-common-utils_"))
    conditions = json.loads(zipfile.ZipFile(jar).read("error/error-conditions.json"))
    spec = "".join(path.read_text() for path in (ROOT / "spec/diagnostics").glob("*.spec"))
    declared = re.findall(r'^error (\S+) \w+ "\w*"\s+spark\((.*)\)', spec, re.M)
    assert len(declared) > 400
    for code, names in declared:
        main, _, detail = code.partition(".")
        message = conditions[main]["message"] + (conditions[main]["subClass"][detail]["message"] if detail else [])
        assert set(re.findall(r"<([\w-]+)>", " ".join(message))) == set(re.findall(r"\w+", names)), code
