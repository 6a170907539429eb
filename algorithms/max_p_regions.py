"""Build max-p regions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..layers import parameters as p
from ..layers.arguments import Arguments
from .build_regions import BuildRegions

if TYPE_CHECKING:
    from ..core.regions import Regions
    from ..layers.inputs import Inputs


class MaxPRegions(BuildRegions):
    NAME = "maxpregions"
    TITLE = "Build max-p regions"
    QUESTION = "Merge features into as many connected regions as a minimum size allows."
    TAGS = "maxp, threshold, floor, minimum population, contiguous, territories"

    def parameters(self) -> list[p.Parameter]:
        return [p.source(), p.attributes(), p.size_field(), p.min_size(required=True), *self.closing_parameters()]

    def check(self, arguments: Arguments) -> None:
        if not arguments["MIN_SIZE"]:
            raise InputError(
                "MIN_SIZE is 0, so every feature would be a region. Set the smallest size that a region may have."
            )

    def build(self, inputs: Inputs) -> Regions:
        from ..core.regions import build_max_p

        return build_max_p(inputs.study, inputs.fitting())
