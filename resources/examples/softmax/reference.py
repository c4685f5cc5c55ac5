import numpy as np


def softmax(x: np.ndarray) -> np.ndarray:
    """Gets the buffer x. It works in doubles, so that its own rounding does not count against the kernels."""
    wide = x.astype(np.float64)
    powers = np.exp(wide - wide.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
