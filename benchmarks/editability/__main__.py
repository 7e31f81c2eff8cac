"""Probe each scene in each variant: `python -m benchmarks.editability [SEED]`."""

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


def program(scene, stream, grain, seed):
    template = Template((HERE / "streams.js.jinja").read_text(encoding="utf-8"))
    text = (HERE / f"{scene}.js").read_text(encoding="utf-8")
    return template.render(scene=text, stream=stream, grain=grain, seed=seed)


def main():
    seed = int(sys.argv[1]) if sys.argv[1:] else 11
    print("| Scene |", " | ".join(VARIANTS), "|")
    print("|---|" + "--:|" * len(VARIANTS))
    for scene in sorted(path.stem for path in HERE.glob("*.js")):
        results = (probe(MEDIUM, program(scene, *each, seed), SIZE) for each in VARIANTS.values())
        print(f"| {scene} |", " | ".join(f"{each.editability:.2f}" for each in results), "|")


if __name__ == "__main__":
    main()
