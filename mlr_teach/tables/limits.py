"""How large a table may be."""

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 250_000_000  # a workbook is a zip of XML, some 40 bytes a cell
MAX_CELLS = 10_000_000


def check_size(name: str, size: int, limit: int, unit: str) -> None:
    """Refuse a file that is over a limit."""
    if size > limit:
        raise ValueError(
            f"{name} is too large: it has over {limit:,} {unit}. "
            "Save a copy with only the rows and columns that you need."
        )
