"""R's model formulas: text (syntax) → terms (terms) → values (evaluate) → a matrix (design)."""

from mlr_teach.formula.design import Column, Design, Model, build
from mlr_teach.formula.syntax import Node, quote
from mlr_teach.formula.terms import Formula, Term, label, read_formula

__all__ = [
    "Column",
    "Design",
    "Formula",
    "Model",
    "Node",
    "Term",
    "build",
    "label",
    "quote",
    "read_formula",
]
