"""Reading tables as people save them: bytes to cells, cells to a grid, a grid to typed columns.

`read_cells` needs no pandas, so `read_table` is imported only when it is asked for.
"""

from typing import TYPE_CHECKING, Any

from mlr_teach.tables.delimited import Cells, read_cells

if TYPE_CHECKING:
    from mlr_teach.tables.read import read_table

__all__ = ["Cells", "read_cells", "read_table"]


def __getattr__(name: str) -> Any:
    if name == "read_table":
        from mlr_teach.tables.read import read_table

        return read_table
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
