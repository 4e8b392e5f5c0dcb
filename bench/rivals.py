"""Other tools that make a report from JUnit files. Allure 2 needs Java."""

import subprocess
from pathlib import Path

from .measure import Cost, megabytes, once, remove

# Each npm package, and the arguments that make "out" from the folder "flat".
RIVALS = {
    "Allure 2": ("allure-commandline@2.46.2", "allure", ["generate", "flat", "--output", "out"]),
    "Allure 3": ("allure@3.18.0", "allure", ["generate", "flat", "--output", "out"]),
    "xunit-viewer": ("xunit-viewer@10.6.1", "xunit-viewer",
                     ["--results", "flat", "--output", "out/index.html"]),
}


def flatten(folder: Path) -> None:
    """They read one folder, and fold jobs together unless each class is named for its job."""
    (folder / "flat").mkdir(exist_ok=True)
    for index, path in enumerate(sorted((folder / "logs").rglob("*.xml"))):
        job = path.parent.name.split("~")[0]
        (folder / "flat" / f"TEST-{index}.xml").write_text(
            path.read_text().replace('classname="', f'classname="{job}.'))


def run_rival(name: str, folder: Path, work: Path) -> tuple[Cost, float]:
    """Its cost, and the megabytes that it wrote."""
    package, program, arguments = RIVALS[name]
    home = work / package
    if not home.exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", home,
                        package], check=True)
    remove(folder, ["out"])
    (folder / "out").mkdir()
    cost = once([home / "node_modules" / ".bin" / program, *arguments], folder,
                ALLURE_NO_ANALYTICS="1")
    return cost, megabytes(folder / "out")
