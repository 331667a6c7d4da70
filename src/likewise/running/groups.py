"""`group_by`, which names columns of a table, or else holds a key for each row."""

from typing import Any

from likewise.running.given import Keys
from likewise.running.options import column_names


def named_keys(group_by: Any, of_table: bool, option: str = "--group-by") -> Keys:
    """The columns that `group_by` names. There are none if it holds the keys themselves."""
    several = group_by if isinstance(group_by, list | tuple) else [group_by]
    are_names = isinstance(group_by, int) or all(isinstance(each, str) for each in several)
    return [(name, option) for name in column_names(group_by)] if of_table and are_names else []
