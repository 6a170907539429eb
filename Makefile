# Each target that needs QGIS sets it up under .env/ on first use. Only `install` touches your QGIS profile.
QGIS = scripts/with-qgis
PROFILE = default

.PHONY: demo test lint zip install bench help-pages

demo:
	@$(QGIS) python scripts scripts.demo

test:
	$(QGIS) python -m pytest $(ARGS)

# mypy needs the checkout under the package's name.
lint:
	$(QGIS) ruff check .
	$(QGIS) ruff format --check .
	link=$$(mktemp -d) && ln -s "$(CURDIR)" "$$link/regioncheck" && cd "$$link" && \
		"$(CURDIR)/$(QGIS)" mypy --config-file regioncheck/pyproject.toml --cache-dir "$(CURDIR)/.mypy_cache" -p regioncheck; \
		status=$$?; rm -r "$$link"; exit $$status

zip:
	@python3 scripts scripts.package

install:
	@python3 scripts scripts.install "$(PROFILE)"

bench:
	$(QGIS) python -m pip install --quiet pygeoda
	$(QGIS) python scripts benchmarks $(ARGS)

help-pages:
	$(QGIS) python scripts scripts.help_tables
