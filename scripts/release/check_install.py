"""Install pairlens into a fresh environment outside the checkout, and use it as a locked-in user.

The commands run with no network, no data sets, and a read-only home and package folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGEST_WHEEL = 40e6  # bytes
COMMANDS = (
    ["compare", "The café is shut.", "The café is closed.", "--html", "pair.html"],
    ["extract", "test.csv", "-o", "features.parquet", "--jobs", "2"],
    ["train", "train.csv", "-o", "my.pairlens"],
    ["evaluate", "test.csv", "--model", "my.pairlens"],
    [
        "ablate",
        "train.csv",
        "--test",
        "test.csv",
        "--features",
        "ngram,alignment",
        "--report",
        "a.html",
    ],
    ["grade", "quiz.jsonl", "-o", "graded.csv"],
    ["diff", "terms-old.md", "terms-new.md", "--html", "changes.html"],
    ["dedupe", "test.csv", "--column", "text_a", "-o", "groups.xlsx"],
)
# Python runs the import lines of a .pth file at start-up.
_NO_NETWORK = (
    "import os, sys; sys.addaudithook(lambda event, _, os=os: "
    "event in ('socket.connect', 'socket.getaddrinfo') and os._exit(70))\n"
)


def built_wheel(folder: Path) -> Path:
    """Built from the sdist, so that both are tried."""
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        if "pairlens/py.typed" not in archive.namelist():
            raise SystemExit("The wheel lacks py.typed.")
    print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB", flush=True)
    if wheel.stat().st_size > LARGEST_WHEEL:
        raise SystemExit("The wheel is over 40 MB.")
    return wheel


def _confinement() -> list[str]:
    """On Linux, a namespace takes away the network, and root's right to write anywhere."""
    command = ["unshare", "--user", "--net"]
    if shutil.which("unshare") and subprocess.run([*command, "true"]).returncode == 0:
        return command
    print("No namespaces here: only Python's sockets are blocked, and root can still write.")
    return []


def oldest_dependencies(*extras: str) -> list[str]:
    """Each at the lower bound that pyproject.toml gives it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    optional = [line for extra in extras for line in project["optional-dependencies"][extra]]
    parts = (line.partition(";") for line in project["dependencies"] + optional)
    return [wanted.replace(">=", "==") + semicolon + marker for wanted, semicolon, marker in parts]


def check(requirements: list[str], folder: Path) -> None:
    environment, home, work, temporary = (folder / n for n in ("venv", "home", "wörk dir", "tmp"))
    venv.create(environment, with_pip=True)
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    variables = {
        k: v
        for k, v in os.environ.items()
        if not k.startswith(("PYTHON", "PAIRLENS", "NUMBA", "XDG"))
    }
    install = [programs / "python", "-m", "pip", "install", "--quiet", *requirements]
    subprocess.run(install, check=True, cwd=folder, env=variables)

    package = next(environment.rglob("site-packages/pairlens"))
    (package.parent / "no_network.pth").write_text(_NO_NETWORK, "utf-8")
    shutil.copytree(ROOT / "examples", work)
    home.mkdir()
    temporary.mkdir()
    for place in (home, package, *filter(Path.is_dir, package.rglob("*"))):
        place.chmod(0o555)
    variables |= dict.fromkeys(("HOME", "USERPROFILE"), str(home)) | {"TMPDIR": str(temporary)}
    confined = [*_confinement(), programs / "pairlens"]
    for arguments in COMMANDS:
        print("pairlens", *arguments, flush=True)
        subprocess.run([*confined, *arguments], check=True, cwd=work, env=variables)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--git", action="store_true", help="install HEAD by URL, not the wheel")
    options.add_argument("--oldest", action="store_true", help="with the oldest dependencies")
    options.add_argument("--pins", nargs="*", metavar="EXTRA", help="only list those, for pip -r")
    given = options.parse_args()
    if given.pins is not None:
        print(*oldest_dependencies(*given.pins), sep="\n")
        sys.exit()
    with tempfile.TemporaryDirectory() as scratch:
        source = f"git+{ROOT.as_uri()}" if given.git else str(built_wheel(Path(scratch, "dist")))
        check([source, *oldest_dependencies() * given.oldest], Path(scratch))
