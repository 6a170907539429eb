"""From a run's arguments to a study: the layer's units, labels and neighbors."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..core import limits, text_values
from ..core.arrays import Array
from ..core.errors import InputError
from ..core.neighbors.builder import GraphBuilder, Weights
from ..core.neighbors.files import WeightsFile, read_weights
from ..core.progress import monitor, stage
from ..core.solvers.registry import METHODS
from ..core.study import Fitting, Study
from ..core.units import Labels, Units, canonical_order, listed
from ..core.validation import Scope, Validation, validate
from .arguments import Arguments, field_index
from .reader import Rows, read_rows

_NUMBERS = ("FIELDS", "SIZE_FIELD", "ERROR_FIELDS")
_LABELS = ("CLUSTER_FIELD", "CLUSTER_FIELDS", "REFERENCE_FIELD")


@dataclass(frozen=True, eq=False)
class Inputs:
    """Everything here is in the units' order, except `rows` and `ids`."""

    arguments: Arguments
    rows: Rows
    study: Study
    clusterings: list[Labels]
    reference: Labels | None
    errors: Array | None
    id_field: str
    ids: list[str]  # of the rows; empty without an id field

    def fitting(self) -> Fitting:
        """Refined, unless the tool has a solver and the user chose one."""
        arguments = self.arguments
        method = METHODS.get(arguments["SOLVER"], METHODS["refined"])
        return Fitting(method, arguments["MIN_SIZE"] or 0.0, arguments["SEED"])

    def scope(self, **wanted: bool) -> Scope:
        """The user's options for validation."""
        arguments = self.arguments
        own = Scope(
            exact=arguments["EXACT"],
            sample_size=arguments["SAMPLE_SIZE"],
            seed=arguments["SEED"],
            reference=self.reference,
        )
        return replace(own, **wanted)  # type: ignore[arg-type]

    def described(self, regions: Labels, shapes: bool) -> Validation:
        """Fitted regions' figures. The costly ones, shapes and silhouettes, go together into the regions' table."""
        affordable = self.study.units.n * regions.count <= limits.UNITS_BY_CLUSTERS
        scope = Scope(silhouettes=shapes and affordable, indices=False, shapes=shapes, seed=self.arguments["SEED"])
        return validate(self.study, regions, scope)


def read_inputs(arguments: Arguments) -> Inputs:
    source, file = arguments.source(), _weights_file(arguments)
    chosen = {name: _indexes(arguments, name) for name in (*_NUMBERS, *_LABELS, "ID_FIELD")}
    if file and file.id_field and not chosen["ID_FIELD"]:
        origin = f"named in {file.name}; ID_FIELD sets another"
        chosen["ID_FIELD"] = [field_index(source.fields(), file.id_field, origin)]
    with stage(0, 0.7, "Reading the layer"):
        rows = read_rows(source, {index for own in chosen.values() for index in own}, arguments.wants("OUTPUT"))
    names = {name: [source.fields()[index].name() for index in own] for name, own in chosen.items()}
    values, size, errors = (_numbers(rows, chosen[name], name) for name in _NUMBERS)
    labels = [_labels(rows, index, arguments["NOISE_LABEL"]) for name in _LABELS for index in chosen[name]]
    ids = [text_values.label_text(value) for index in chosen["ID_FIELD"] for value in rows.columns[index]]
    with stage(0.7, 1, "Checking geometry"):
        shapes = rows.shapes()

    order = canonical_order(shapes.centers, values, [*size.T, *errors.T, *(own.codes for own in labels)])
    size_field, id_field = "".join(names["SIZE_FIELD"]), "".join(names["ID_FIELD"])
    sizes = size[order, 0] if size_field else None
    units = Units(order, shapes.where(order), names["FIELDS"], values[order], sizes, size_field, rows.name_of)
    weights = _weights(arguments)
    if file:
        links = file.links_by_row(ids or file.row_numbers(rows.n), id_field).through(order.argsort()).simple()
        weights = replace(weights, kind="file", file_links=links, file_name=file.name)
    study = Study(units, GraphBuilder(units, weights), arguments["SCALING"] or "z-score")
    labels = [own.taken(order) for own in labels]
    reference = labels.pop() if chosen["REFERENCE_FIELD"] else None
    return Inputs(arguments, rows, study, labels, reference, errors[order] if errors.size else None, id_field, ids)


def _indexes(arguments: Arguments, parameter: str) -> list[int]:
    names, fields = arguments[parameter] or [], arguments.source().fields()
    indexes = [field_index(fields, name, parameter) for name in ([names] if isinstance(names, str) else names)]
    return list(dict.fromkeys(indexes)) if parameter == "FIELDS" and not arguments["ERROR_FIELDS"] else indexes


def _numbers(rows: Rows, indexes: list[int], parameter: str) -> Array:
    """A column for each field. Sizes and standard errors cannot be negative."""
    table = np.empty((rows.n, len(indexes)))
    for place, index in enumerate(indexes):
        name = rows.source.fields()[index].name()
        column = table[:, place] = text_values.numbers(rows.columns[index], name, rows.name_of)
        negative, absent = np.flatnonzero(column < 0), np.flatnonzero(np.isnan(column))
        if len(negative) and parameter != "FIELDS":
            raise InputError(
                f'Field "{name}" ({parameter}) is negative in {listed(negative, rows.name_of)}. '
                "Correct it or, where it means no data, set it to NULL."
            )
        if len(absent):
            monitor().warn(f'Left out of what needs "{name}", which is missing: {listed(absent, rows.name_of)}.')
    return table


def _labels(rows: Rows, index: int, noise_label: str) -> Labels:
    labels = text_values.labels(rows.columns[index], rows.source.fields()[index].name(), noise_label)
    if labels.codes.min() < 0:
        noise = listed(np.flatnonzero(labels.codes < 0), rows.name_of)
        monitor().warn(f'Left out, because "{labels.field}" is NULL or the noise label: {noise}.')
    return labels


def _weights_file(arguments: Arguments) -> WeightsFile | None:
    """A file that is given is used, unless other weights were asked for by name."""
    path = arguments["WEIGHTS_FILE"]
    if path and arguments["WEIGHTS"] not in ("auto", "file"):
        monitor().warn(f"WEIGHTS_FILE is not used, because WEIGHTS is {arguments['WEIGHTS']}.")
        return None
    return read_weights(Path(path)) if path else None


def _weights(arguments: Arguments) -> Weights:
    return Weights(
        kind=arguments["WEIGHTS"],
        neighbors=arguments["NEIGHBORS"],
        distance=arguments["DISTANCE"] or None,
        tolerance=arguments["TOLERANCE"] or 0.0,
        link_islands=arguments["ISLANDS"] == "link",
    )
