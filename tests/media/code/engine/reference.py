"""Real Chromium, painting the same programs."""

import base64
import io
import re
from pathlib import Path

import numpy as np
from PIL import Image

PAGE = (Path(__file__).parent / "page.html").as_uri()


def declared_size(source):
    return tuple(map(int, re.match(r"// (\d+)x(\d+)", source).groups()))


def psnr(a, b):
    error = np.mean((a.astype(float) - b) ** 2)
    return 10 * np.log10(255**2 / max(error, 1e-6))


def paint_in(page, source, size):
    """Pixels over white and console lines, from a fresh document in a warm tab."""
    page.goto(PAGE)
    address, lines = page.evaluate("job => paintProgram(...job)", [source, *size])
    picture = Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGBA")
    white = Image.new("RGBA", picture.size, "white")
    return np.asarray(Image.alpha_composite(white, picture).convert("RGB")), lines


def sections(name):
    """The programs of a file: its preamble, followed by each `// == title` section in turn."""
    text = (Path(__file__).parent / name).read_text(encoding="utf-8")
    preamble, *parts = re.split(r"^// == (.+)\n", text, flags=re.MULTILINE)
    return {title: preamble + body for title, body in zip(parts[::2], parts[1::2], strict=True)}
