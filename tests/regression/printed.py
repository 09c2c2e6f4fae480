"""Compare results with figures as a lecture prints them."""

from decimal import Decimal

import numpy as np


def assert_printed(values, printed):
    """Each value rounds to the figure that is printed, at that figure's own precision."""
    values, figures = np.ravel(values).astype(float), printed.split()
    assert len(values) == len(figures)
    for value, figure in zip(values, figures, strict=True):
        half_unit = 0.5 * 10.0 ** Decimal(figure).as_tuple().exponent
        assert abs(value - float(figure)) <= half_unit * (1 + 1e-9), (value, figure)
