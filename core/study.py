"""A layer ready for analysis, and the same layer ready for a solver."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from . import limits
from .arrays import Array, scatter
from .errors import InputError
from .neighbors.builder import GraphBuilder
from .neighbors.graph import Graph
from .progress import stage
from .scaling import Scaled, scale
from .solvers.problem import Problem
from .solvers.registry import Method
from .solvers.solve import Room, Solution, solve
from .units import Labels, Units


@dataclass(frozen=True, eq=False)
class Study:
    units: Units
    graphs: GraphBuilder
    scaling: str = "z-score"
    _scaled: dict[bytes, Scaled] = field(default_factory=dict)

    def scaled(self, included: Array) -> Scaled:
        """The attributes of the included units, scaled among themselves."""
        key = np.packbits(included).tobytes()
        if key not in self._scaled:
            self._scaled[key] = scale(self.units.values[included], self.units.fields, self.scaling)
        return self._scaled[key]

    def graph(self, included: Array) -> Graph:
        """The graph among those of the included units that have geometry."""
        return self.graphs.graph(included & self.units.shapes.present)

    def counts(self, included: Array, excluded: Array) -> dict[str, float]:
        """The numbers that every tool returns."""
        graph = self.graph(included)
        return {
            "N_FEATURES": self.units.n,
            "N_EXCLUDED": int(excluded.sum()),
            "N_LINKS": graph.n_links,
            "N_ISLAND_LINKS": graph.island_links.size,
        }


@dataclass(frozen=True)
class Fitting:
    """How regions are to be built."""

    method: Method
    min_size: float = 0.0
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Setup:
    """The units that a solver can use, and its problem."""

    study: Study
    fitting: Fitting
    included: Array
    problem: Problem
    room: Room

    @classmethod
    def of(cls, study: Study, fitting: Fitting, wanted: Array | None = None) -> Setup:
        units, method = study.units, fitting.method
        included = units.complete if wanted is None else units.complete & wanted
        if method.spatial:
            included = included & units.shapes.present
        if fitting.min_size:
            included = included & units.sized
        if included.sum() < 2:
            raise InputError(
                f"Regions need at least two features with geometry and all their values, and there are "
                f"{included.sum()}. Fill in the missing values, or leave the sparse fields out of FIELDS."
            )
        method.check_size(int(included.sum()))
        data = study.scaled(included).data
        with stage(0, 1, "Finding neighbors"):
            links = study.graph(included).links.through(np.flatnonzero(units.shapes.present[included]))
        problem = Problem.of_units(data, links, units.weights[included], fitting.min_size, fitting.seed)
        return cls(study, fitting, included, problem, Room.of(problem, method.spatial))

    def solve(self, ks: Sequence[int], data: Array | None = None) -> Solution:
        """The regions for each k; with `data`, for those attributes on the same map."""
        limits.enforce(max(ks), limits.REGIONS, "regions", "Ask for fewer, or use Build max-p regions.")
        problem = self.problem if data is None else self.problem.with_data(data)
        return solve(self.fitting.method, problem, ks, self.room)

    def labels(self, partition: Array) -> Labels:
        return Labels.numbered(scatter(partition, self.included, -1))

    def counts(self) -> dict[str, float]:
        units = self.study.units
        return self.study.counts(self.included, ~(self.included & units.sized & units.shapes.present))
