name: regioncheck
channels:
  - conda-forge
dependencies:
  - python=3.11
  - qgis=3.44
  - libpysal
  - spopt
  - scikit-learn
  - shapely>=2
  - pyproj
  - matplotlib-base
  - jinja2
  - esda
  # Old builds of sqlite overwrite the library that GDAL needs, and solvers may otherwise pick one.
  - sqlite>=3.40
  - pip
