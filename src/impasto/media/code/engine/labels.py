"""Read which painting call shows at each pixel, as js/labels.js records it."""

import numpy as np
from numpy.typing import NDArray

_CODES = 2**24
_UNSCRAMBLE = pow(0x9E3779, -1, _CODES)


def read_labels(rgba: bytes, size: tuple[int, int], calls: int) -> NDArray[np.int32]:
    codes = np.frombuffer(rgba, ">u4").reshape(size[::-1]) >> 8
    numbers = (codes.astype(np.int64) * _UNSCRAMBLE % _CODES).astype(np.int32)
    return np.where((numbers < calls) & (codes != _CODES - 1), numbers, -1)
