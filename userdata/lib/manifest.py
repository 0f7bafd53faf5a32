"""Usage: code.zip FOLDER, of which this is the __main__.py.

Makes FOLDER exactly the set that its manifest lists, with the programs unpacked, or fails.
"""

from __future__ import annotations

import hashlib
import json
import sys
import zipfile
from pathlib import Path

MANIFEST = "manifest.json"
VERSION = 2
CODE = "code.zip"
PROGRAM_FOLDERS = ("bin/", "site/")


def matches(path: Path, checksum: str | None) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() == checksum
    except OSError:
        return False


def main(folder: Path) -> None:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest.get("version") != VERSION:
        sys.exit(f"mirrorform: {MANIFEST} is not of version {VERSION}")
    listed = {CODE: None, **manifest["files"]}
    wrong = [name for name, checksum in listed.items() if not matches(folder / name, checksum)]
    if wrong:
        sys.exit(f"mirrorform: missing, or not as {MANIFEST} says: {', '.join(wrong)}")
    with zipfile.ZipFile(folder / CODE) as code:
        programs = [name for name in code.namelist() if name != "__main__.py"]
        code.extractall(folder, programs)
    kept = {MANIFEST, *listed, *programs}
    # Reversed, so that a folder comes after what it holds.
    for path in sorted(folder.rglob("*"), reverse=True):
        name = path.relative_to(folder).as_posix()
        if path.is_dir():
            if not any(path.iterdir()):
                path.rmdir()
        elif name in kept:
            path.chmod(0o755 if name.startswith(PROGRAM_FOLDERS) else 0o644)
        else:
            path.unlink()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
