"""The steps that pipelines are made of, as the conformance folder's pipelines.py has them."""

import importlib
import pathlib
import subprocess
import sys
from functools import partial
from types import ModuleType

import servers
from context import Context
from timing import US, alternate, duration, megabytes, timed, verdict

ROWS = 1_000_000


def pipelines(c: Context) -> None:
    names = c.contenders()
    print(f"\nPipeline steps on {ROWS:,} rows: {', '.join(names)}, and the ratio to the faster peer")
    urls = [c.server(name).url for name in names]
    subprocess.run([sys.executable, c.conformance / "pipelines.py", *urls, f"--rows={ROWS}", f"--rounds={c.rounds}"], check=True)


def data(c: Context, steps: ModuleType, rows: int) -> pathlib.Path:
    folder = c.cache / f"pipelines-{rows}"
    if not folder.exists():
        (unfinished := folder.with_suffix(".partial")).mkdir(exist_ok=True)
        steps.make_data(unfinished, rows)
        unfinished.rename(folder)
    return folder


def pipelines10(c: Context) -> None:
    """Each step has a server of its own, so that the peak is that step's."""
    sys.path.append(str(c.conformance))
    steps = importlib.import_module("pipelines")
    small, large = data(c, steps, ROWS), data(c, steps, 10 * ROWS)
    print(f"\nPipeline steps on {ROWS:,} rows and on ten times as many: time, and the server's peak")
    for name, step in steps.STEPS.items():
        with servers.start(US, c.ports) as server:
            spark = server.session()
            for _ in range(2):
                step(spark, small)
            before = server.peak()
            runs = {"small": timed(partial(step, spark, small)), "large": timed(partial(step, spark, large))}
            times = alternate(runs, c.slow_rounds)
            ratio = times["large"] / times["small"]
            figures = f"{duration(times['small']):>10}{duration(times['large']):>10}{ratio:7.1f}x"
            print(f"  {name:26}{figures}{megabytes(before):>10}{megabytes(server.peak()):>10}  within 12x: {verdict(ratio <= 12)}")
