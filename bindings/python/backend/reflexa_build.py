"""Maturin's build backend, with the C library added: `reflexa export` puts that into each FMU."""

import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin
from maturin import get_requires_for_build_wheel, prepare_metadata_for_build_wheel

__all__ = ["build_wheel", "get_requires_for_build_wheel", "prepare_metadata_for_build_wheel"]

LIBRARY_FOLDER = Path(__file__).parent.parent / "reflexa" / "library"


def build_c_library(profile: str) -> Path:
    command = ["cargo", "build", "-p", "reflexa-c", "--profile", profile, "--message-format=json-render-diagnostics"]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.splitlines()
    built = next(message for message in map(json.loads, lines) if message.get("target", {}).get("name") == "reflexa_c")
    return next(path for path in map(Path, built["filenames"]) if path.suffix in (".so", ".dylib", ".dll"))


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    arguments = maturin.get_maturin_pep517_args(config_settings)
    profile = arguments[arguments.index("--profile") + 1] if "--profile" in arguments else "release"
    library = build_c_library(profile)
    LIBRARY_FOLDER.mkdir(exist_ok=True)
    try:
        shutil.copy(library, LIBRARY_FOLDER)
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
    finally:
        shutil.rmtree(LIBRARY_FOLDER)
