"""The notices that go with every copy of weights that come from the bundled model."""

import shutil
from pathlib import Path


def notice_files() -> dict[str, Path]:
    """Each notice by its name in a folder, as `write_folder` takes them."""
    return {file.name: file for file in sorted(Path(__file__).parent.glob("*.txt"))}


def write_notices(folder: Path) -> None:
    for name, file in notice_files().items():
        shutil.copyfile(file, folder / name)
