"""How large a fit a widget takes, if it redraws or refits every row as the hand moves."""

from mlr_teach.regression import Fit

MOST_ROWS = 25_000


def require_few_rows(fit: Fit, most: int = MOST_ROWS) -> None:
    """Refuse a fit whose rows would make a blot, and move in jerks."""
    if fit.n > most:
        raise ValueError(
            f"This widget takes up to {most:,} rows of this model, and the fit has {fit.n:,}. "
            f"Give it a sample: fit.refit(data=fit.data.sample({min(most, 1000)}, random_state=1))."
        )
