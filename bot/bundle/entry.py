"""What a bundle's `.exe` runs. It is copied into that file as `__main__.py`, beside `settings.json`."""

import json
import os
import pkgutil
import runpy
import sys
from pathlib import Path


def main() -> None:
    home = Path(sys.argv[0]).resolve().parent
    settings = json.loads(pkgutil.get_data("__main__", "settings.json") or b"")
    sys.path.insert(0, str(home / "packages"))
    os.environ["BWADVISOR_PROFILE"] = settings["profile"]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if settings["script"]:
        script = home / settings["script"]
        sys.path.insert(0, str(script.parent))
        runpy.run_path(str(script), run_name="__main__")
        return

    from bot.game_log import WRITE_FOLDER
    from bot.main import play

    # SSCAIT starts a supplied script from a folder of its own, and forbids changing it.
    hosted = home.parent.name.lower() == WRITE_FOLDER.parent.name
    for _ in play(
        profile=settings["profile"], log_folder=home.parent.parent / WRITE_FOLDER if hosted else WRITE_FOLDER
    ):
        pass


if __name__ == "__main__":
    main()
