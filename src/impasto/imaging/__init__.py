"""Reading, encoding and comparing pictures."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""An sRGB picture, height × width × 3."""

Size = tuple[int, int]
"""Width and height, in pixels."""
