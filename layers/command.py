"""The `qgis_process` command that repeats a run."""

from __future__ import annotations

import shlex
from typing import Any

from .arguments import Arguments
from .origin import Origin

STAND_IN = "input.gpkg"


def repeat_command(arguments: Arguments, origin: Origin) -> tuple[str, str]:
    """The command, and a sentence on what it needs. Outputs go to the current folder."""
    usable = bool(origin.uri) and not origin.altered
    words = [f"--INPUT={origin.uri if usable else STAND_IN}"]
    for definition in arguments.algorithm.parameterDefinitions():
        name = definition.name()
        if name != "INPUT":
            words += [f"--{name}={value}" for value in _values(definition, arguments[name], arguments.algorithm.name())]
    command = " \\\n  ".join([f"qgis_process run regioncheck:{arguments.algorithm.name()}", *map(shlex.quote, words)])
    if not usable:
        return command, f"First export the features that were used to {STAND_IN}."
    return command, "" if origin.path else "Supply your own credentials for the database."


def _values(definition: Any, value: Any, tool: str) -> list[str]:
    if definition.isDestination():
        extension = "gpkg" if definition.type() == "sink" else definition.defaultFileExtension()
        return [f"{tool}_{definition.name().lower()}.{extension}"] if value else []
    if isinstance(value, list):
        return value
    if isinstance(value, bool):
        return ["true"] if value else []
    if value == "" and definition.name() == "NOISE_LABEL":
        return [" "]  # left out, it would be the default
    return [] if value is None or value == "" else [f"{value:.15g}" if isinstance(value, float) else str(value)]
