"""Validation and region building on a million cells."""

from __future__ import annotations

import tempfile
from pathlib import Path

from regioncheck.benchmarks import runs, tools

N = 1_000_000

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        layer = tools.layer_for(folder, N, tools.Case())
        runs.warm_up(folder)
        tools.start_table(f"{N:,} features, plain")
        for tool in ("validateclusters", "buildregions"):
            tools.measure(f"`{tool}`", tool, runs.settings(tool, layer, N, 3, 5, folder))
