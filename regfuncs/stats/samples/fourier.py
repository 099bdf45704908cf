"""The discrete Fourier transform, scaled as the ToolPak scales it: only the inverse divides by n."""

import numpy as np

from ..double_double import power_of_two_above


def transform(values: np.ndarray, inverse: bool) -> np.ndarray:
    """Of real or complex values of any length. A part that is within the transform's rounding becomes 0."""
    result = np.fft.ifft(values) if inverse else np.fft.fft(values)
    parts = result.view(float)
    sizes = np.abs(parts) / power_of_two_above(np.abs(parts).max())
    # The rounding error of an FFT is spread evenly, in proportion to the root mean square of the result.
    rounding = np.finfo(float).eps * np.log2(2 * len(values)) * np.sqrt(np.mean(sizes * sizes))
    parts[sizes < rounding] = 0
    return result
