"""Data as JSON and back, exactly, for the files that `release` writes."""

from typing import Any

import numpy as np
import pandas as pd


def pack(thing: Any) -> Any:
    """Numbers, text, arrays, Series and DataFrames, alone or in lists, tuples and dicts."""
    if isinstance(thing, np.generic):
        return thing.item()
    if thing is None or isinstance(thing, str | int | float):
        return thing
    if isinstance(thing, list):
        return [pack(item) for item in thing]
    if isinstance(thing, tuple):
        return {"tuple": pack(list(thing))}
    if isinstance(thing, dict):
        return {"dict": [[pack(name), pack(item)] for name, item in thing.items()]}
    if isinstance(thing, np.ndarray):
        return {"array": pack(thing.tolist()), "dtype": thing.dtype.str}
    if isinstance(thing, pd.Series):
        return {"series": _column(thing), "name": pack(thing.name), "index": _index(thing)}
    if isinstance(thing, pd.DataFrame):
        columns = [[pack(name), _column(column)] for name, column in thing.items()]
        return {"frame": columns, "index": _index(thing)}
    raise ValueError(
        f"A {type(thing).__name__} cannot be handed to students. Draw only numbers, text, arrays "
        "and tables, and start the draw's other variables with an underscore."
    )


def _index(table: pd.Series | pd.DataFrame) -> Any:
    return None if table.index.equals(pd.RangeIndex(len(table))) else pack(table.index.tolist())


def _column(column: pd.Series) -> dict[str, Any]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = {"levels": pack(column.cat.categories.tolist()), "ordered": column.cat.ordered}
        return levels | {"values": column.cat.codes.tolist()}
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return {"values": column.tolist()}
    dates = column.dtype.kind == "M"
    items = (column.astype(str) if dates else column).astype(object).where(column.notna(), None)
    return {"dates" if dates else "values": pack(items.tolist())}


def unpack(stored: Any) -> Any:
    if isinstance(stored, list):
        return [unpack(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    if "tuple" in stored:
        return tuple(unpack(stored["tuple"]))
    if "dict" in stored:
        return dict(unpack(stored["dict"]))
    if "array" in stored:
        return np.array(stored["array"], stored["dtype"])
    index = unpack(stored["index"])
    if "series" in stored:
        return pd.Series(_values(stored["series"]), index, name=unpack(stored["name"]))
    return pd.DataFrame({unpack(name): _values(column) for name, column in stored["frame"]}, index)


def _values(column: dict[str, Any]) -> Any:
    if "levels" in column:
        return pd.Categorical.from_codes(column["values"], column["levels"], column["ordered"])
    return (
        pd.to_datetime(column["dates"], format="ISO8601") if "dates" in column else column["values"]
    )
