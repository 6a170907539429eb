"""Run one of the project's modules: `python scripts benchmarks.solvers [arguments]`."""

import runpy
import sys

from checkout import register  # type: ignore[import-not-found]

register()
del sys.argv[0], sys.path[0]
runpy.run_module(f"regioncheck.{sys.argv[0]}", run_name="__main__", alter_sys=True)
