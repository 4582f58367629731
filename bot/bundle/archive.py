"""Putting a bundle together, and checking it against its venue's rules."""

import hashlib
import io
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import distlib

from bot.bundle.runtime import PINS, Runtime, copy_python
from bot.bundle.venues import BWAPI_440_MD5, VENUES
from broodwar.errors import InputError
from broodwar.files import INSTALL_FOLDER, whole_file
from predictor.model import SHIPPED, load_model, shipped_path

OUR_NAME = "bwadvisor"
_NOT_SOURCE = shutil.ignore_patterns("__pycache__", ".*", "bwapi-data")
_BUILD_NOTE = """\
{name} is a BWAPI 4.4.0 client in Python, and needs no compiling. Its source is under AI/packages{own}.
AI/run_proxy.bat starts it with the interpreter in AI/python. It also uses {pins}.
For the tournament manager: BotName {name}, Race {race}, BotType proxy, BWAPIVersion BWAPI_440.
"""


@dataclass(frozen=True)
class Recipe:
    venue: str
    python: Path
    bwapi_dll: Path | None
    name: str = OUR_NAME
    race: str = "Protoss"
    script: Path | None = None
    """The user's own bot: a script, or a folder with `main.py`."""
    model: str = "gbt"
    profile: str = "tournament"
    requirements: Sequence[str] = ()
    wheels: Path | None = None


def write_bundle(recipe: Recipe, out: Path) -> list[str]:
    """Returns warnings."""
    venue, warnings = VENUES[recipe.venue], _check(recipe)
    with whole_file(out) as scratch, tempfile.TemporaryDirectory(prefix="bwadvisor-") as name:
        root = Path(name)
        ai = root / venue.ai_folder.format(bot=recipe.name)
        runtime = copy_python(recipe.python, ai / "python")
        warnings += venue.doubts(runtime.bits)
        if not runtime.has_cpp_runtime:
            warnings.append(
                "This Python has no msvcp140.dll and msvcp140_1.dll beside it. On a host without them, "
                "onnxruntime does not load, and the bot plays without advice."
            )
        runtime.install(recipe.requirements, ai / "packages", recipe.wheels)
        _add_launcher(ai, runtime, recipe, _add_code(ai, recipe))
        if not runtime.precompile(ai):
            warnings.append(
                "Run this on Python {}.{} to precompile the bot, or it starts slowly.".format(*runtime.version)
            )
        _add_venue_files(ai, ai.parent if venue.ai_folder else root, recipe)

        files = sorted(root.rglob("*"))
        with zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in files:
                archive.write(file, file.relative_to(root))
        packed, unpacked = (scratch.stat().st_size, sum(file.stat().st_size for file in files if file.is_file()))
        if venue.max_zip_bytes and packed >= venue.max_zip_bytes:
            cause = f"would have {packed / 1e6:.0f} MB, and {venue.name} takes under {venue.max_zip_bytes / 1e6:.0f}"
            raise InputError(out, cause, "Use the embeddable Python, and fewer packages")
        if venue.max_disk_bytes and unpacked > venue.max_disk_bytes:
            warnings.append(
                f"It unpacks to {unpacked / 1e6:.0f} MB, and {venue.name} allows {venue.max_disk_bytes / 1e6:.0f}."
            )
    return warnings


def _check(recipe: Recipe) -> list[str]:
    venue = VENUES[recipe.venue]
    # sc-docker takes any file with BWAPI in its path for the library.
    if not re.fullmatch(r"[\w-]{1,24}", recipe.name, re.ASCII) or "bwapi" in recipe.name.lower():
        raise InputError(recipe.name, "cannot name a bot", "Use up to 24 letters, digits, - and _, without BWAPI")
    if recipe.script is None and recipe.race != "Protoss":
        raise InputError(recipe.race, "is not the race of our bot", "Choose Protoss, or bundle your own with --bot")
    if recipe.script and not _main_file(recipe.script).is_file():
        raise InputError(_main_file(recipe.script), "no such file", "Name a script, or a folder with main.py")
    load_model(recipe.model, "player")
    if recipe.bwapi_dll is None:
        if venue.takes_bwapi_dll:
            raise InputError(venue.name, "needs BWAPI.dll in the ZIP", "Name that of BWAPI 4.4.0 with --bwapi-dll")
    elif (digest := hashlib.md5(recipe.bwapi_dll.read_bytes()).hexdigest()) != BWAPI_440_MD5:
        return [f"{recipe.bwapi_dll} is not the BWAPI.dll of 4.4.0 (MD5 {digest}). Hosts refuse an unknown one."]
    return []


def _main_file(script: Path) -> Path:
    return script / "main.py" if script.is_dir() else script


def _add_code(ai: Path, recipe: Recipe) -> str | None:
    """Returns the place of the user's script. The model takes the place of the default one."""
    packages = ai / "packages"
    for package in ("bwadvisor", "predictor", "broodwar", *["bot"] * (recipe.script is None)):
        ignore = shutil.ignore_patterns("__pycache__", "*.onnx", "bundle", "commands")
        shutil.copytree(INSTALL_FOLDER / package, packages / package, ignore=ignore)
    model = shipped_path(recipe.model, "player") if recipe.model in SHIPPED else Path(recipe.model)
    shutil.copyfile(model, packages / shipped_path("gbt", "player").relative_to(INSTALL_FOLDER))
    if recipe.script is None:
        return None
    if recipe.script.is_dir():
        shutil.copytree(recipe.script, ai / "source", ignore=_NOT_SOURCE)
    else:
        (ai / "source").mkdir()
        shutil.copy(recipe.script, ai / "source")
    return f"source/{_main_file(recipe.script).name}"


def _add_launcher(ai: Path, runtime: Runtime, recipe: Recipe, script: str | None) -> None:
    """distlib's launcher runs the ZIP at its own end, with the interpreter named in between."""
    stub = Path(distlib.__file__).with_name(f"t{runtime.bits}.exe").read_bytes()
    program = io.BytesIO()
    with zipfile.ZipFile(program, "w") as archive:
        archive.writestr("__main__.py", Path(__file__).with_name("entry.py").read_bytes())
        archive.writestr("settings.json", json.dumps({"profile": recipe.profile, "script": script}))
    # -B writes no cache outside bwapi-data/write, and -I ignores any other Python on the host.
    shebang = b"#!<launcher_dir>\\python\\python.exe -B -I\r\n"
    (ai / f"{recipe.name}.exe").write_bytes(stub + shebang + program.getvalue())


def _add_venue_files(ai: Path, top: Path, recipe: Recipe) -> None:
    venue, templates = VENUES[recipe.venue], INSTALL_FOLDER / "bwapi_config" / recipe.venue
    starter = (templates / "run_proxy.bat").read_text().replace(f"{OUR_NAME}.exe", f"{recipe.name}.exe")
    (ai / "run_proxy.bat").write_text(starter, newline="\r\n")
    description = json.loads((templates / "bot.json").read_text()) | {"name": recipe.name, "race": recipe.race}
    (top / "bot.json").write_text(json.dumps(description, indent=2) + "\n")
    if top != ai:
        (top / "read").mkdir()
        (top / "write").mkdir()
    if venue.takes_bwapi_dll and recipe.bwapi_dll:
        shutil.copyfile(recipe.bwapi_dll, top / "BWAPI.dll")
    if venue.placeholder_dll:
        (ai / f"{recipe.name}.dll").touch()
        own = " and AI/source" * bool(recipe.script)
        note = _BUILD_NOTE.format(name=recipe.name, race=recipe.race, own=own, pins=", ".join(PINS))
        (top / "README.txt").write_text(note, newline="\r\n")
