"""The user's Windows Python, cut down to what a bot needs, and the wheels that match it."""

import compileall
import py_compile
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from broodwar.errors import InputError

# The last onnxruntime for 32-bit Windows, and the last numpy that is known to import under Wine.
# onnxruntime's other dependencies serve its tools, not inference.
PINS = ("numpy==2.2.1", "onnxruntime==1.20.1")
VERSIONS = ((3, 11), (3, 12))
MAX_PYTHON_BYTES = 1 << 30
_MACHINES = {0x14C: 32, 0x8664: 64}
_UNUSED = (
    *("__pycache__", "*.pdb", "*.lib", "*.a", "*.pyi", "*.chm", "*.h", "tcl*", "tk*", "_tkinter*", "_test*"),
    *("test", "tests", "idlelib", "turtledemo", "lib2to3", "ensurepip", "pydoc_data", "venv", "site-packages"),
    *("conda-meta", "include", "libs", "share", "Scripts", "Tools", "Doc", "Library", "bin", "pythonw.exe"),
)
_UNUSED_IN_WHEELS = (
    *("bin", "numpy/**/tests", "numpy/f2py", "numpy/distutils", "numpy/**/*.pyi", "numpy/**/*.lib"),
    # The Python module has its own copy of what is in the DLL.
    *("onnxruntime/transformers", "onnxruntime/quantization", "onnxruntime/tools", "onnxruntime/capi/onnxruntime.dll"),
)
_CONDA_LIBRARIES = ("ffi*.dll", "zlib*.dll", "*bz2*.dll", "liblzma*.dll", "libexpat*.dll")
_REMEDY = "Use Python 3.11's or 3.12's embeddable package from python.org"


@dataclass(frozen=True)
class Runtime:
    folder: Path
    version: tuple[int, int]
    bits: int

    @property
    def has_cpp_runtime(self) -> bool:
        return any(file.name.lower() == "msvcp140_1.dll" for file in self.folder.iterdir())

    def install(self, requirements: Sequence[str], target: Path, wheels: Path | None) -> None:
        """Unpack the pinned wheels, and the others with their dependencies."""
        platform = "win32" if self.bits == 32 else "win_amd64"
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:"]
        command += [f"--platform={platform}", "--python-version={}.{}".format(*self.version), f"--target={target}"]
        command += ["--no-index", f"--find-links={wheels}"] if wheels else []
        # pip leaves alone what the target already has, so the pins stand.
        for arguments in filter(None, (["--no-deps", *PINS], requirements and ["--", *requirements])):
            result = subprocess.run([*command, *arguments], capture_output=True, text=True, errors="replace")
            if result.returncode:
                cause = f"pip could not get them ({(result.stderr.strip().splitlines() or [''])[-1]})"
                raise InputError(
                    f"the wheels for {platform}", cause, "Check the network, or name a folder with --wheels"
                )
        for unused in (path for pattern in _UNUSED_IN_WHEELS for path in list(target.glob(pattern))):
            (shutil.rmtree if unused.is_dir() else Path.unlink)(unused)

    def precompile(self, folder: Path) -> bool:
        """A bot may write no cache, and has two seconds to start. Only the same Python can compile for it."""
        if sys.version_info[:2] != self.version:
            return False
        # A ZIP does not keep times exactly, so the cache must not depend on them.
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        compileall.compile_dir(folder, quiet=2, stripdir=str(folder), invalidation_mode=mode)
        return True


def copy_python(source: Path, target: Path) -> Runtime:
    """From a folder or a ZIP."""
    if source.is_dir():
        return _copy(source, target, source)
    with tempfile.TemporaryDirectory(prefix="bwadvisor-") as name:
        try:
            with zipfile.ZipFile(source) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_PYTHON_BYTES:
                    raise InputError(source, f"unpacks to over {MAX_PYTHON_BYTES >> 20} MB", _REMEDY)
                archive.extractall(name)
        except zipfile.BadZipFile as error:
            raise InputError(source, "is neither a folder nor a whole ZIP file", _REMEDY) from error
        return _copy(Path(name), target, source)


def _copy(tree: Path, target: Path, source: Path) -> Runtime:
    program = next((path for pattern in ("python.exe", "*/python.exe") for path in tree.glob(pattern)), None)
    if program is None:
        raise InputError(source, "has no python.exe", _REMEDY)
    head = program.read_bytes()
    start = int.from_bytes(head[0x3C:0x40], "little")
    bits = _MACHINES.get(int.from_bytes(head[start + 4 : start + 6], "little"))
    minors = [int(m[1]) for file in program.parent.iterdir() if (m := re.fullmatch(r"python3(\d+)\.dll", file.name))]
    if head[start : start + 4] != b"PE\0\0" or not bits or not minors:
        raise InputError(source, "is no Python for Windows on x86", _REMEDY)
    if (version := (3, max(minors))) not in VERSIONS:
        raise InputError(
            source, "is Python {}.{}, which the bot and its wheels do not run on".format(*version), _REMEDY
        )
    shutil.copytree(program.parent, target, ignore=shutil.ignore_patterns(*_UNUSED))
    for pattern in _CONDA_LIBRARIES:  # conda keeps them where only an activated environment looks.
        for library in program.parent.glob(f"Library/bin/{pattern}"):
            shutil.copy(library, target)
    return Runtime(target, version, bits)
