"""R's `summary` of a linear model, as text and as a notebook table (lesson 04)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mlr_teach.messages import counted, listed
from mlr_teach.regression.anova import f_ratio
from mlr_teach.regression.table import as_html, as_text, column_text, number_text, p_text

if TYPE_CHECKING:
    from mlr_teach.regression.fit import Fit

STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
HEAD = ["", "Estimate", "Std. Error", "t value", "Pr(>|t|)", ""]


def stars(p: float) -> str:
    """R's mark for the size of a p-value."""
    return next((mark for limit, mark in STARS.items() if p < limit), "")


@dataclass(frozen=True, repr=False)
class Summary:
    """Print it for text, or leave it at the end of a cell for a table."""

    fit: Fit

    def above(self) -> str:
        fit = self.fit
        quartiles = np.quantile(
            fit.solution.residuals * (not fit.is_perfect), [0, 0.25, 0.5, 0.75, 1]
        )
        spread = zip(["Min", "1Q", "Median", "3Q", "Max"], column_text(quartiles), strict=True)
        return f"Formula: {fit.formula}\nResiduals: {', '.join(map(' '.join, spread))}"

    def rows(self) -> list[list[str]]:
        estimate, se, t, p = self.fit.t_tests().to_numpy().T
        sizes = column_text(np.concatenate([estimate, se * (not self.fit.is_perfect)]))
        columns = [sizes[: len(t)], sizes[len(t) :], [f"{value:z.2f}" for value in t]]
        columns = [[text.replace("nan", "NaN") for text in column] for column in columns]
        marks = [f"{stars(value):3}" for value in p]
        return [
            list(row) for row in zip(self.fit.names, *columns, map(p_text, p), marks, strict=True)
        ]

    def below(self) -> str:
        fit, slopes = self.fit, self.fit.rank - self.fit.has_intercept
        sigma = number_text(0 if fit.is_perfect else fit.sigma)
        kind = "" if fit.has_intercept else " (uncentred)"
        dropped = f"; {counted(fit.n_dropped, 'row')} dropped for missing values"
        lines = [
            "Signif. codes: " + ", ".join(f"{mark} p < {limit}" for limit, mark in STARS.items()),
            f"Residual standard error: {sigma} on {fit.df_resid} degrees of freedom",
            f"Multiple R-squared{kind}: {fit.r2:z.4f}, Adjusted R-squared{kind}: {fit.adj_r2:z.4f}",
        ]
        if fit.is_perfect:
            lines.append("The fit is perfect, so there is nothing to test.")
        elif slopes:
            F, p = f_ratio(fit.ssr, slopes, fit)
            df = f"{slopes} and {fit.df_resid} DF"
            lines.append(f"F-statistic: {number_text(F)} on {df}, p-value: {p_text(p)}")
        lines.append(f"{counted(fit.n, 'row')} used{dropped if fit.n_dropped else ''}")
        if fit.rank < len(fit.names):
            lines.append(
                f"Not estimated, because aliased with earlier columns: {listed(fit.aliased)}"
            )
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"{self.above()}\n\n{as_text(HEAD, self.rows())}\n\n{self.below()}"

    def _repr_html_(self) -> str:
        return as_html(HEAD, self.rows(), self.above(), self.below())
