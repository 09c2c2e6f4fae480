"""Tests that back up the residual plots (lessons 09 and 12). A small p is evidence of trouble."""

import numpy as np
from scipy.special import fdtrc

from mlr_teach.messages import check_choice
from mlr_teach.regression.fit import Fit
from mlr_teach.regression.nested import FTest, TestResult, chi_square_test, require_residuals
from mlr_teach.regression.solve import LeastSquares, least_squares

SHAPIRO_ROWS = 5000  # beyond this, the Shapiro–Wilk p-value is not reliable


def auxiliary(fit: Fit, columns: list[np.ndarray], y: np.ndarray, given: int) -> LeastSquares:
    """The regression that a test rests on. It must add something to its first `given` columns."""
    solution = least_squares(np.column_stack(columns), y)
    if solution.rank <= given or solution.df_resid == 0:
        raise ValueError(
            f"There is nothing to test: {fit.formula} has too few rows or too few different "
            "fitted values. Judge it by the residual plots."
        )
    return solution


def variance_test(fit: Fit, kind: str = "score") -> TestResult:
    """Is the variance constant? Regress the squared residuals on something, and see.

    "score" uses the fitted values and assumes normal errors (R's `car::ncvTest`).
    "studentized" uses the predictors and allows for heavy tails (R's `lmtest::bptest`).
    """
    check_choice("kind", kind, ["score", "studentized"])
    require_residuals(fit, "This test")
    s = fit.solution
    against = s.fitted if kind == "score" else s.X
    aux = auxiliary(fit, [np.ones(fit.n), against], s.residuals**2, given=1)
    explained = np.sum(aux.effects[1:] ** 2)
    if kind == "score":
        statistic = explained / (2 * (fit.sse / fit.n) ** 2)
        return chi_square_test("Score test of constant variance", statistic, 1)
    statistic = fit.n * explained / (explained + aux.sse)
    return chi_square_test("Studentized Breusch–Pagan test", statistic, aux.rank - 1)


def curvature_test(fit: Fit) -> FTest:
    """Is the mean straight? Ramsey's RESET adds the square and the cube of the fitted values."""
    require_residuals(fit, "This test")
    s = fit.solution
    z = s.fitted - s.fitted.mean() * fit.has_intercept  # centring changes nothing but accuracy
    aux = auxiliary(fit, [s.Q, z**2, z**3], s.residuals, given=fit.rank)
    q = aux.rank - fit.rank
    F = float(np.sum(aux.effects[fit.rank :] ** 2) / q / aux.sigma**2)
    p = float(fdtrc(q, aux.df_resid, F))
    return FTest("RESET test of curvature", "F", F, (q, aux.df_resid), p)


def normality_test(fit: Fit) -> TestResult:
    """Are the errors normal? Shapiro–Wilk on the residuals, or Jarque–Bera past 5,000 rows."""
    from scipy import stats  # slow to import, and needed only here

    require_residuals(fit, "This test")
    if fit.n < 3:
        raise ValueError("A test of normality needs at least 3 rows.")
    residuals = fit.solution.residuals / fit.sigma
    if fit.n > SHAPIRO_ROWS:
        return chi_square_test("Jarque–Bera test of normality", stats.jarque_bera(residuals)[0], 2)
    W, p = stats.shapiro(residuals)
    return TestResult("Shapiro–Wilk test of normality", "W", float(W), (), float(p))


def serial_test(fit: Fit, lags: int = 1) -> TestResult:
    """Does a residual resemble those just before it? Breusch–Godfrey, in the order of the rows."""
    require_residuals(fit, "This test")
    if lags not in range(1, fit.n):
        raise ValueError(f"lags must be a whole number from 1 to {fit.n - 1}, not {lags!r}.")
    e = fit.solution.residuals
    earlier = [np.concatenate([np.zeros(lag), e[:-lag]]) for lag in range(1, int(lags) + 1)]
    aux = auxiliary(fit, [fit.solution.Q, *earlier], e, given=fit.rank)
    statistic = fit.n * np.sum(aux.effects**2) / fit.sse
    return chi_square_test("Breusch–Godfrey test of serial correlation", statistic, int(lags))
