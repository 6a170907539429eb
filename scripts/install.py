"""Install the plugin into the user's own QGIS profile: `make install [PROFILE=name]`."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from regioncheck.scripts.package import write_zip


def profiles() -> Path:
    """The profiles folder of the newest QGIS that has one."""
    if custom := os.environ.get("QGIS_CUSTOM_CONFIG_PATH"):
        return Path(custom, "profiles")
    homes = {"win32": os.environ.get("APPDATA", "~"), "darwin": "~/Library/Application Support"}
    data = Path(homes.get(sys.platform, os.environ.get("XDG_DATA_HOME", "~/.local/share"))).expanduser()
    return max(data.glob("QGIS/QGIS[34]/profiles"), default=data / "QGIS" / "QGIS3" / "profiles")


def main(profile: str = "default") -> None:
    target = profiles() / profile / "python" / "plugins" / "regioncheck"
    if target.is_symlink() or (target / ".git").exists():
        raise SystemExit(f"{target} is a link or a checkout, so it is left alone.")
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(write_zip(Path(folder))) as archive:
        shutil.rmtree(target, ignore_errors=True)
        archive.extractall(target.parent)
    print(f"Installed in {target}\nRestart QGIS, and enable RegionCheck under Plugins > Manage and Install Plugins.")


if __name__ == "__main__":
    main(*sys.argv[1:])
