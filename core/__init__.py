"""The computations: arrays and libpysal weights in, dataclasses out, and no QGIS."""
