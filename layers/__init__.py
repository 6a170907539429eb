"""Everything between QGIS and arrays."""
