"""Print the table of scenes in docs/editability.md. Arguments choose scenes by name."""

import sys
from pathlib import Path

from jinja2 import Template

from impasto.editability.probe import probe
from impasto.media.code import MEDIUM

HERE = Path(__file__).parent
SIZE = (480, 360)
VARIANTS = {
    "Own generators": ("own", False),
    "One generator": ("shared", False),
    "It places things": ("layout", False),
    "It places things, under grain": ("layout", True),
}


def program(scene, stream, grain, seed=11):
    template = Template((HERE / "streams.js.jinja").read_text(encoding="utf-8"))
    text = (HERE / f"{scene}.js").read_text(encoding="utf-8")
    return template.render(scene=text, stream=stream, grain=grain, seed=seed)


def main():
    print("| Scene |", " | ".join(VARIANTS), "|")
    print("|---|" + "--:|" * len(VARIANTS))
    for scene in sys.argv[1:] or sorted(path.stem for path in HERE.glob("*.js")):
        results = (probe(MEDIUM, program(scene, *each), SIZE) for each in VARIANTS.values())
        print(f"| {scene} |", " | ".join(f"{each.editability:.2f}" for each in results), "|")


if __name__ == "__main__":
    main()
