"""The values that a run was given, as Python values, and the checks that need no features."""

from __future__ import annotations

import math
import re
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingOutputLayerDefinition,
    QgsProperty,
    QgsWkbTypes,
)

from ..core.errors import InputError
from .compat import is_null

_CSV_HINT = (
    "For a CSV with coordinates, use Add Delimited Text Layer, and check its separator, decimal mark, header line and "
    "X and Y fields. On the command line: --INPUT='delimitedtext://file:///data/points.csv?xField=x&yField=y"
    "&crs=EPSG:4326', with &delimiter=; or &decimalPoint=, or &skipLines=1 where the file needs them."
)


class Arguments:
    """`arguments[name]` is a parameter's value by its type: None, "" or [] when it is empty or not the tool's."""

    def __init__(
        self, algorithm: QgsProcessingAlgorithm, values: dict[str, Any], context: QgsProcessingContext
    ) -> None:
        self.algorithm, self.values, self.context = algorithm, values, context

    def __getitem__(self, name: str) -> Any:
        definition = self.algorithm.parameterDefinition(name)
        if definition is None:
            return None
        value, kind = self.plain(name), definition.type()
        if kind == "boolean":
            return self.algorithm.parameterAsBoolean(self.values, name, self.context)
        if definition.isDestination():
            return str(value or "")
        if value is None or (value == "" and kind != "string"):
            value = definition.defaultValue()
            value = None if is_null(value) else value
        if kind == "number":
            return None if value is None else _number(definition, value)
        if kind == "enum":
            return _option(definition, value)
        if kind == "field" and definition.allowMultiple():
            listed = [] if not value else [value] if isinstance(value, str) else value
            return [name for item in listed for name in self._split(str(item))]
        return "; ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)

    def plain(self, name: str) -> Any:
        """The value as it was given, with any expression evaluated."""
        value = self.values.get(name)
        if isinstance(value, QgsProcessingOutputLayerDefinition):
            value = value.sink
        if isinstance(value, QgsProperty):
            value = value.value(self.context.expressionContext())[0]
        return None if is_null(value) else value

    def _split(self, names: str) -> list[str]:
        """Models pass several fields as one text."""
        if ";" not in names or self.source().fields().indexOf(names) >= 0:
            return [names]
        return [name for name in names.split(";") if name]

    def source(self) -> Any:
        source = self.algorithm.parameterAsSource(self.values, "INPUT", self.context)
        if source is None:
            hint = _CSV_HINT if re.search(r"delimitedtext|\.csv", str(self.plain("INPUT"))) else ""
            raise InputError(f"Cannot open INPUT as a vector layer. Check its path or name. {hint}".strip())
        return source

    def wants(self, *destinations: str) -> bool:
        return any(self[name] for name in destinations)

    @property
    def prefix(self) -> str:
        prefix = self["PREFIX"] or "rc_"
        if not re.fullmatch(r"[^\W\d]\w{0,29}", prefix):
            raise InputError(
                f'PREFIX "{prefix}" cannot start a field name. Use a letter, then a few letters, digits or _.'
            )
        return prefix.rstrip("_") + "_"

    def check(self) -> None:
        """Refuse what can be refused before any feature is read."""
        source = self.source()
        _check_geometry(source)
        for definition in self.algorithm.parameterDefinitions():
            name = definition.name()
            if definition.type() in ("number", "enum", "field"):
                value = self[name]
                if value in (None, "", []) and not definition.flags() & definition.Flag.FlagOptional:
                    raise InputError(f"{name} ({definition.description()}) is required. Give it a value.")
            if definition.type() == "field" and value:
                for field in value if isinstance(value, list) else [value]:
                    field_index(source.fields(), field, name)
        if self["WEIGHTS"] == "file" and not self["WEIGHTS_FILE"]:
            raise InputError("WEIGHTS is file, but WEIGHTS_FILE is empty. Choose a GAL or GWT file.")
        _ = self.prefix


def field_index(fields: Any, name: str, parameter: str) -> int:
    index = int(fields.lookupField(name))
    if index < 0:
        names = fields.names()
        hint = " To pass several fields, repeat the parameter." if "," in name else ""
        raise InputError(
            f'The layer has no field "{name}" ({parameter}). Choose from: {", ".join(names[:40])}'
            f"{', …' if len(names) > 40 else '.'}{hint}"
        )
    return index


def _check_geometry(source: Any) -> None:
    kind = QgsWkbTypes.geometryType(source.wkbType())
    if kind == QgsWkbTypes.GeometryType.LineGeometry:
        raise InputError("INPUT has lines, and regions need polygons or points. Run Centroids or Polygonize first.")
    if kind == QgsWkbTypes.GeometryType.NullGeometry:
        raise InputError(f"INPUT has no geometry, and regions need polygons or points. {_CSV_HINT}")


def _number(definition: Any, value: Any) -> float:
    whole = definition.dataType() == definition.Type.Integer
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number) or (whole and not number.is_integer()):
        example = "a whole number, such as 12" if whole else "a number, such as 0.25"
        raise InputError(f'{definition.name()} is "{value}". It must be {example}.')
    if number < definition.minimum():
        raise InputError(f"{definition.name()} is {number:,.12g}. It must be at least {definition.minimum():,.12g}.")
    if number > definition.maximum():
        raise InputError(
            f"{definition.name()} is {number:,.12g}, and the limit is {definition.maximum():,.12g}. Lower it."
        )
    return int(number) if whole else number


def _option(definition: Any, value: Any) -> str:
    if value not in definition.options():
        raise InputError(f'{definition.name()} cannot be "{value}". Choose from: {", ".join(definition.options())}.')
    return str(value)
