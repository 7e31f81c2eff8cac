"""Real Chromium, drawing the same documents."""

import base64
import io

import numpy as np
from PIL import Image


def drawn_by(page, document, size):
    """As an `img` on a white page, in which a document runs nothing and loads nothing."""
    address = f"data:image/svg+xml;base64,{base64.b64encode(document.encode()).decode()}"
    width, height = size
    page.set_viewport_size({"width": width, "height": height})
    page.set_content(f'<body style="margin:0"><img src="{address}" {width=} {height=}>')
    page.evaluate("document.images[0].decode()")
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
