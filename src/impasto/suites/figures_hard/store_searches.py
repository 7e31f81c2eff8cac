"""Write searches.json again: `python -m impasto.suites.figures_hard.store_searches`."""

import json
from itertools import islice
from pathlib import Path

from impasto.suites.figures_hard.suite import FROZEN, SEARCHES, sequence

if __name__ == "__main__":
    rows = []
    for figure in islice(sequence(None), FROZEN):
        attempt, drawing = figure.search()
        rows.append(f'"{figure.id}": {json.dumps([attempt, drawing.answers])}')
    Path(str(SEARCHES)).write_text("{\n" + ",\n".join(sorted(rows)) + "\n}\n")
