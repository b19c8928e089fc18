"""Set linkviz up in .venv and start it. `python3 run.py test` runs the tests instead."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Skipped while pyproject.toml is as it was at the last installation."""
    stamp, wanted = VENV / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv. This takes a minute, once.", file=sys.stderr)
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        install_system_packages(["python3-venv"])
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    subprocess.run(pip, cwd=ROOT, stdout=sys.stderr, check=True)
    subprocess.run([PYTHON, "-m", "compileall", "-q", "linkviz"], cwd=ROOT, check=True)
    stamp.write_bytes(wanted)


def install_system_packages(packages: list) -> None:
    command = ["apt-get", "install", "--yes", "--no-install-recommends", *packages]
    if os.geteuid() or not shutil.which("apt-get"):
        sys.exit(f"System packages are missing. To install them:\n  sudo {' '.join(command)}")
    quiet = {"stdout": sys.stderr, "env": {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}}
    subprocess.run(["apt-get", "update", "--quiet"], **quiet)
    subprocess.run(command, check=True, **quiet)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("linkviz needs Python 3.11 or later.")
    is_test = arguments[:1] == ["test"]
    install("[dev]" if is_test else "")
    ask = "from linkviz.runtime.display import missing_packages; print(*missing_packages())"
    ask += "; from linkviz.analysis.warm_up import main; main()"
    missing = subprocess.check_output([PYTHON, "-P", "-c", ask], text=True)
    # Without root, linkviz itself names what is missing, and only to commands that need it.
    if missing.split() and (is_test or not os.geteuid()):
        install_system_packages(missing.split())
    if is_test:
        return subprocess.call(
            [PYTHON, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *arguments[1:]], cwd=ROOT
        )
    command = [str(PYTHON), "-P", "-m", "linkviz", *arguments]
    return subprocess.call(command) if os.name == "nt" else os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"The set-up failed: {error}")
