"""The report of Build regions and Build max-p regions."""

from __future__ import annotations

from ...core import catalog
from ...core.regions import Regions
from ...core.validation import Scope, Validation
from .. import methods, tables
from ..parts import Page
from .validation import cluster_tables, pictures

MAX_P = "a max-p heuristic (Duque, Anselin and Rey 2012), which seeks the most regions and then the best fit"


def page(regions: Regions, validation: Validation, colors: list[str]) -> Page:
    setup = regions.setup
    overall = tables.overall("Overall figures", catalog.VALIDITY | catalog.COUNTS, validation.figures.overall)
    return Page(
        pictures(setup.study, validation, colors, "Regions"),
        [overall, *cluster_tables(setup.study, validation, colors)],
        [
            f"We divided the map into {regions.labels.count:,} regions.",
            *methods.of_fitting(setup, MAX_P if regions.max_p else ""),
            *methods.of_measures([validation], Scope(seed=setup.fitting.seed)),
        ],
    )
