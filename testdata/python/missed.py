"""The cases that do not match, by name. One more fails a test, and so does one that has come to match."""

import os

import conform


def check(suite, outcomes):
    check_lines(suite, sorted(f"{name} {outcome}" for outcome in ("refused", "failed") for name in outcomes[outcome]))


def check_lines(suite, found):
    """With PIN=1 it writes the list anew. Read the diff before you commit it."""
    path = conform.HERE / "missed" / f"{suite}.txt"
    if os.environ.get("PIN"):
        path.write_text("".join(f"{line}\n" for line in found))
    assert found == path.read_text().splitlines(), f"if this is right, run the test with PIN=1 to rewrite {path.name}"
