"""Results in, sentences and HTML out. Nothing here imports QGIS."""
