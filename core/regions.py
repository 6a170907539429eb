"""Build one set of regions."""

from __future__ import annotations

from dataclasses import dataclass

from . import limits
from .arrays import largest_first
from .errors import InputError
from .progress import stage
from .solvers.maxp import max_p
from .study import Fitting, Setup, Study
from .units import Labels


@dataclass(frozen=True, eq=False)
class Regions:
    setup: Setup
    labels: Labels
    max_p: bool = False


def build_regions(study: Study, fitting: Fitting, k: int) -> Regions:
    with stage(0, 0.4):
        setup = Setup.of(study, fitting)
    with stage(0.4, 1, "Building regions"):
        return Regions(setup, setup.labels(setup.solve([k]).require(k)))


def build_max_p(study: Study, fitting: Fitting) -> Regions:
    with stage(0, 0.2):
        setup = Setup.of(study, fitting)
    if not setup.room.most:
        raise InputError(
            f"No region fits: MIN_SIZE is {fitting.min_size:,.8g}, and the total size is only "
            f"{setup.problem.size.sum():,.12g}. Lower MIN_SIZE."
        )
    limits.enforce(setup.room.most, limits.MAX_P_REGIONS, "regions that this floor allows", "Raise MIN_SIZE.")
    with stage(0.2, 1, "Packing regions"):
        return Regions(setup, setup.labels(largest_first(max_p(setup.problem))), max_p=True)
