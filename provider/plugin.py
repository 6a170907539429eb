"""The object that QGIS holds while the plugin is enabled."""

from __future__ import annotations

from qgis.core import QgsApplication

from .provider import RegionCheckProvider


class RegionCheckPlugin:
    def __init__(self) -> None:
        self._provider: RegionCheckProvider | None = None

    def initProcessing(self) -> None:
        if self._provider is None:
            self._provider = RegionCheckProvider()
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        self.initProcessing()

    def unload(self) -> None:
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider("regioncheck")
            self._provider = None
