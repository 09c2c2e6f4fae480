"""Draw many samples from a known model, and count the intervals that hold the truth (lesson 04)."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from mlr_teach.plots.style import BLUE, INK, RED
from mlr_teach.regression import Fit
from mlr_teach.regression.inference import t_critical
from mlr_teach.widgets.axis import figures
from mlr_teach.widgets.base import Demo, Move, Numbers, Widget
from mlr_teach.widgets.controls import Counter, slider
from mlr_teach.widgets.rents import rents_or

SAMPLES, SEED = 100, 4
NOISIEST = 1.5  # times the fit's own σ̂


class Coverage(Widget):
    """100 intervals for one coefficient, from a world where the fit is the truth. Takes any fit."""

    demo = Demo(
        title="What 95% confidence means",
        lesson="04_inference",
        question="Here are 100 samples, each with its 95% interval. If the errors were half as "
        "large, would more of the intervals hold the true slope?",
        answer="No. The estimates move half as far from the truth, but the intervals become half "
        "as wide, so the same ones miss. Less noise buys precision. Only the confidence level "
        "sets how often an interval holds the truth.",
        moves=(
            "Slide Samples down to 1: that is all a real study sees. Then bring back all 100.",
            "Press New samples a few times. The count of misses varies around 5.",
            "Lower the noise to 0.5: the intervals shrink, and the same ones miss.",
            "Move the level to 50%, then to 99%: fewer misses cost wider intervals.",
        ),
        point="The truth stands still and the interval moves. The 95% describes the method.",
        minutes=5,
    )

    def __init__(self, fit: Fit | None = None, coefficient: str | None = None) -> None:
        self.fit = rents_or(fit)
        self.name = coefficient or ("log(sqft)" if fit is None else self.fit.names[-1])
        self.j = self.fit.position(self.name)
        self.truth = self.fit.solution.coef[self.j]
        self.simulate = lru_cache(maxsize=2)(self.misses_and_errors)  # this batch and the next
        super().__init__(
            level=slider("Level", 0.5, 0.99, 0.01, 0.95, ".0%"),
            noise=slider("Noise (× σ̂)", 0.3, NOISIEST, 0.1, 1.0),
            shown=slider("Samples", 1, SAMPLES, 1, SAMPLES),
            batch=Counter("New samples"),
        )

    def misses_and_errors(self, batch: int) -> np.ndarray:
        """Each sample's β̂ⱼ − βⱼ and its standard error. Both depend on the errors alone."""
        s, rng = self.fit.solution, np.random.default_rng([SEED, batch])
        weights, found = s.Q @ s.root[self.j], []  # row j of (XᵀX)⁻¹Xᵀ
        for _ in range(SAMPLES):
            errors = rng.normal(0, s.sigma, self.fit.n)
            mse = np.sum(s.unexplained(errors) ** 2) / s.df_resid
            found.append([weights @ errors, np.sqrt(mse * s.omega[self.j, self.j])])
        return np.transpose(found)

    def compute(self, level: float, noise: float, shown: int, batch: int) -> Numbers:
        miss, se = noise * self.simulate(batch)[:, :shown]
        margin = t_critical(self.fit.df_resid, level) * se
        holds = np.abs(miss) <= margin
        return Numbers(
            level=level,
            shown=shown,
            covered=int(holds.sum()),
            width=2 * margin.mean(),
            estimate=self.truth + miss,
            margin=margin,
            holds=holds,
        )

    def draw(self, ax: Axes) -> Move:
        se = self.fit.solution.se[self.j]
        reach = NOISIEST * se * (3 + t_critical(self.fit.df_resid, 0.99))
        ends = self.truth - reach, self.truth + reach
        ax.set(xlim=(0, SAMPLES + 1), ylim=ends, xlabel="Simulated sample")
        ax.set_ylabel(f"Coefficient of {self.name}")
        truth, layers = ax.axhline(self.truth, color=INK, lw=1), []
        for colour, marker, width in [(BLUE, "o", 1.1), (RED, "X", 2)]:
            (bars,) = ax.plot([], [], color=colour, lw=width, antialiased=False, animated=True)
            (dots,) = ax.plot([], [], marker, color=colour, ms=3.5 * width, mew=0, animated=True)
            layers.append((bars, dots))
        names = ["Truth", "Holds it", "Misses it"]
        keys = [truth, *(dots for _, dots in layers)]
        ax.figure.legend(keys, names, loc="outside upper center", ncols=3)

        def move(n: Numbers) -> None:
            for (bars, dots), chosen in zip(layers, [n.holds, ~n.holds], strict=True):
                x, y, margin = np.flatnonzero(chosen) + 1, n.estimate[chosen], n.margin[chosen]
                bars.set_data(np.repeat(x, 3), (y + np.outer([-1, 1, np.nan], margin)).T.ravel())
                dots.set_data(x, np.clip(y, *ends))

        return move

    def describe(self, n: Numbers) -> str:
        if n.shown == 1:
            return (
                f"This {n.level:.0%} interval {'holds' if n.covered else 'misses'} the true value, "
                f"{figures(self.truth)}. A real study has one interval and no black line, so it "
                "cannot tell whether it was lucky."
            )
        return (
            f"The true value, {figures(self.truth)}, is inside {n.covered} of these {n.shown} "
            f"intervals. In the long run it is inside {n.level:.0%} of them. "
            f"Their average width is {figures(n.width)}."
        )
