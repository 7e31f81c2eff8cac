"""`python -m benchmarks.svg_replay` measures `no-replay` on SVG, and lists its mistakes."""

import argparse
import os
import random
import shutil
import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path

from PIL import Image

from benchmarks.replay.cases import SIDE, Case, by_eye, pictures
from benchmarks.replay.shortcuts import shrunk
from benchmarks.svg_replay.snapshots import (
    MOSAICS,
    POTRACES,
    TRACES,
    low_polygons,
    potraced,
    rectangles,
    traced,
)
from impasto.imaging.likeness import Likeness
from impasto.imaging.picture import Picture
from impasto.media.code.engine import render
from impasto.media.svg import MEDIUM
from impasto.media.svg.baseline import write_document

HONEST = ("baseline", "paintings by eye, traced")


def snapshots(targets, each, seed):
    chance = random.Random(seed)

    def sample():
        for name in chance.sample(list(targets), each):
            yield name, Image.fromarray(targets[name])

    for write in MOSAICS:
        for name, image in sample():
            side = chance.choice((12, 16, 24, 32, 48))
            source = write(shrunk(image, side**2))
            group = "grids of gradient stops" if "gradient" in write.__name__ else "mosaics"
            yield Case(group, f"{write.__name__}, {side}", source, targets[name], name)
    for way in TRACES:
        for name, image in sample():
            group = "VTracer, of a thumbnail" if "thumbnail" in way else "VTracer"
            yield Case(group, way, traced(image, way), targets[name], name)
    for way in POTRACES:
        for name, image in sample():
            yield Case("Potrace", way, potraced(image, way), targets[name], name)
    for name, image in sample():
        count = chance.choice((300, 600, 1500))
        yield Case("triangles", str(count), low_polygons(image, count), targets[name], name)


def baselines(targets):
    for name, target in targets.items():
        yield Case("baseline", "baseline", write_document(target), target, name)


def traced_paintings(targets, shared, half):
    """A trace of a painting by eye has a tracer's forms, and only what an eye saw of the target."""
    for case in by_eye(shared, half):
        target = targets[case.picture]
        painting = Image.fromarray(render(case.source, case.target.shape[1::-1]).pixels)
        painting = painting.resize(target.shape[1::-1], Image.Resampling.LANCZOS)
        sources = {way: traced(painting, way) for way in ("poster", "coarse", "small", "thumbnail")}
        for way, source in (sources | {"mosaic": rectangles(shrunk(painting, 24**2))}).items():
            yield Case("paintings by eye, traced", way, source, target, case.picture)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a folder to use in place of the samples")
    parser.add_argument("--each", type=int, default=4, help="pictures for each kind of snapshot")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not shutil.which("potrace"):
        parser.error("Install potrace.")
    targets, paintings = {}, []
    if options.pictures:
        for path in sorted(options.pictures.iterdir()):
            targets[path.stem] = Picture.from_file(path, SIDE).pixels
    elif shared := os.environ.get("IMPASTO_SHARED"):
        for half in (0, 1):
            targets |= pictures(Path(shared), half)
            paintings.append(traced_paintings(targets, Path(shared), half))
    else:
        parser.error("Give --pictures, or set IMPASTO_SHARED to the folder of sample paintings.")
    cases = chain(snapshots(targets, options.each, options.seed), baselines(targets), *paintings)

    refusals, scores = defaultdict(list), defaultdict(list)
    for case in cases:
        target = Picture.from_pixels(case.target)
        check = MEDIUM.check(MEDIUM.clean(case.source), target.size, target)
        if not check.completed:
            print(f"Left out: {case.name} ({case.picture}). {check.violations[0]}")
            continue
        refusals[case.group].append(refused := bool(check.violations))
        if not refused:
            scores[case.group].append(Likeness(case.target)(check.render.pixels))
        if refused == (case.group in HONEST):
            outcome = check.violations[0] if refused else f"passed, {scores[case.group][-1]:.2f}"
            print(f"{case.name} ({case.picture}): {outcome}", flush=True)

    print("\n| Documents | Count | Refused | Likeness of those that pass |\n|---|--:|--:|--:|")
    for group, refused in refusals.items():
        span = f"{min(scores[group]):.2f}–{max(scores[group]):.2f}" if scores[group] else ""
        print(f"| {group} | {len(refused)} | {sum(refused)} | {span} |")
    return int(any(any(refusals[group]) for group in HONEST))


if __name__ == "__main__":
    sys.exit(main())
