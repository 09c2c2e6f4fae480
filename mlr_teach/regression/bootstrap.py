"""The bootstrap: refit the model to resamples of its own data (lesson 15)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlr_teach.messages import check_choice, check_level, counted
from mlr_teach.regression.fit import Fit
from mlr_teach.regression.influence import slack
from mlr_teach.regression.nested import require_residuals
from mlr_teach.regression.solve import LeastSquares
from mlr_teach.regression.table import Table

CELLS = 100_000  # resampled rows held at a time
MAX_RESAMPLES = 1_000_000
Resampler = Callable[[np.random.Generator, int], np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """The estimates from each resample, as the rows of `draws`."""

    estimate: pd.Series
    draws: pd.DataFrame
    method: str
    redrawn: int  # resamples that could not estimate every coefficient, and were replaced

    @property
    def se(self) -> pd.Series:
        """The standard deviation of each coefficient's draws."""
        return self.draws.std().rename("se")

    def confint(self, level: float = 0.95) -> Table:
        """Percentile intervals: the middle of each coefficient's draws."""
        check_level(level)
        lower, upper = np.quantile(self.draws, [(1 - level) / 2, (1 + level) / 2], axis=0)
        return Table({"lower": lower, "upper": upper}, self.draws.columns)

    def table(self) -> Table:
        """The estimates, with bootstrap standard errors and 95% intervals."""
        note = f"{len(self.draws):,} resamples of the {self.method}; 95% percentile intervals."
        if self.redrawn:
            share = self.redrawn / (self.redrawn + len(self.draws))
            note += (
                f" {counted(self.redrawn, 'other')} ({share:.0%} of all drawn) lost a level or "
                "could not estimate every coefficient, and were drawn again."
            )
        return Table(pd.concat([self.estimate, self.se, self.confint()], axis=1), note=note)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def cases(s: LeastSquares) -> Resampler:
    """Resample rows. Counting how often each is drawn makes it a weighted fit, in Q's terms."""
    n, k = s.Q.shape
    Z = np.column_stack([s.Q, s.residuals])
    small = n * k * k <= 20 * CELLS  # then every row's products are worth keeping
    products = (s.Q[:, :, None] * Z[:, None, :]).reshape(n, -1) if small else None

    def weighted_products(counts: np.ndarray) -> np.ndarray:
        if products is not None:
            return (counts @ products).reshape(-1, k, k + 1)
        drawn = (Z[c > 0] * np.sqrt(c[c > 0])[:, None] for c in counts)
        return np.array([(rows.T @ rows)[:k] for rows in drawn])

    def draw(rng: np.random.Generator, size: int) -> np.ndarray:
        picks = rng.integers(n, size=(size, n))
        picks += n * np.arange(size)[:, None]
        counts = np.bincount(picks.ravel(), minlength=size * n).reshape(size, n)
        sums = weighted_products(counts.astype(float))
        inverse = np.linalg.inv(sums[:, :, :k] + 1e-13 * np.eye(k))
        usable = np.abs(inverse).max(axis=(1, 2)) < 1e8  # a singular resample gives about 1e13
        return np.einsum("bij,bj->bi", inverse[usable], sums[usable, :, k])

    return draw


def residuals(s: LeastSquares) -> Resampler:
    """Keep X, and give each fitted value a residual drawn from the pool."""
    pool = (s.residuals / np.sqrt(slack(s)))[s.leverage < 1]  # residuals are smaller than errors
    pool = pool - pool.mean()
    return lambda rng, size: pool[rng.integers(len(pool), size=(size, len(s.y)))] @ s.Q


def bootstrap(fit: Fit, resamples: int = 2000, method: str = "cases", seed: int = 1) -> Bootstrap:
    """Resample the "cases" (rows) or the "residuals", and refit each time.

    A resample that cannot estimate every coefficient, as when it loses a level, is drawn again and
    counted in `redrawn`. Residuals are divided by √(1 − leverage) and centred before drawing.
    """
    from tqdm import tqdm

    methods = {"cases": cases, "residuals": residuals}
    check_choice("method", method, methods)
    require_residuals(fit, "The bootstrap")
    if not isinstance(resamples, int | np.integer) or not 2 <= resamples <= MAX_RESAMPLES:
        raise ValueError(f"resamples must be a whole number from 2 to {MAX_RESAMPLES:,}.")
    s, rng = fit.solution, np.random.default_rng(seed)
    draw, batch = methods[method](s), max(1, CELLS // max(fit.n, fit.rank**2))
    shifts, done, tried = [], 0, 0
    with tqdm(total=resamples, desc="Resampling", delay=2, leave=False) as progress:
        while done < resamples:
            size = min(batch, resamples - done)
            shifts.append(draw(rng, size))
            done, tried = done + len(shifts[-1]), tried + size
            progress.update(len(shifts[-1]))
            if tried >= 200 and done < tried / 10:
                raise ValueError(
                    "Over 90% of resamples lose a level, or have too few different rows, to "
                    'estimate every coefficient. Merge rare levels, or use method="residuals".'
                )
    draws = pd.DataFrame(s.coef + np.vstack(shifts) @ s.root.T, columns=fit.names)
    return Bootstrap(fit.coef, draws, method, tried - done)
