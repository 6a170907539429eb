"""What particular file formats would do to the user's data, and how that is prevented."""

from __future__ import annotations

import re
from itertools import count
from typing import Any

import numpy as np
from qgis.core import QgsFeature, QgsFields

SPREADSHEET_TEXT = (".csv", ".tsv")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*([eE][+-]?\d+)?\s*")


def geopackage_options(fields: QgsFields, features: list[QgsFeature]) -> list[str]:
    """Other names for a GeoPackage's own columns, where the user's fields need theirs.

    A field called fid would become the key, which drops repeats and reorders the rows.
    """
    taken = {name.lower() for name in fields.names()}
    clashes = {"GEOMETRY_NAME": "geom"} if "geom" in taken else {}
    if "fid" in taken and not (fields[0].name().lower() == "fid" and _is_key([feature[0] for feature in features])):
        clashes["FID"] = "fid"
    return [
        next(f"{option}={name}_{turn}" for turn in count(1) if f"{name}_{turn}" not in taken)
        for option, name in clashes.items()
    ]


def _is_key(values: list[Any]) -> bool:
    return set(map(type, values)) == {int} and values[0] >= 0 and bool((np.diff(values) > 0).all())


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, unless it follows an apostrophe."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value


def inert_fields(fields: QgsFields) -> QgsFields:
    renamed = QgsFields()
    for field in fields:
        field.setName(_inert(field.name()))
        renamed.append(field)
    return renamed


def inert_features(batch: list[QgsFeature]) -> list[QgsFeature]:
    for feature in batch:
        for index, value in enumerate(feature.attributes()):
            if (safe := _inert(value)) is not value:
                feature.setAttribute(index, safe)
    return batch
