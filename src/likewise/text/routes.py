"""Paths into nested values, as users give them after a column's name: `messages.user[0]`."""

import re
from typing import Any, TypeAlias

from likewise.text.chats import ROLES, TURN_KEYS, Chosen, decoded, opened, role_of

# Each step is a position in a list, or a word: a key, a role, or "key=value".
Route: TypeAlias = tuple[int | str, ...]

_STEP = re.compile(r"\.?\[([^\]]*)\]|\.([^.\[]+)")


def parse_route(text: str) -> Route | None:
    """The steps of what follows a column's name, such as `.user[0]`. None if it is no path."""
    if not text or _STEP.sub("", text):
        return None
    words = [(left or right).strip(" '\"") for left, right in _STEP.findall(text)]
    return tuple(
        int(word) if re.fullmatch(r"-?\d{1,9}", word) else word
        for word in words
        if word not in ("", "*")
    )


def follow(value: Any, route: Route) -> Any:
    """The part of a value that a path leads to, or None. A word applies to each item of a list."""
    for step in route:
        value = _step(value, step)
    if route and role_of(value):
        return Chosen(value)
    if route and isinstance(value, list) and any(map(is_role, route)):
        return [Chosen(item) if role_of(item) else item for item in value]
    return value


def is_role(word: int | str) -> bool:
    """Whether a step chooses turns by who speaks, as `user` and `from=gpt` do."""
    return isinstance(word, str) and word.rpartition("=")[2].strip(" '\"").casefold() in ROLES


def _step(value: Any, step: int | str) -> Any:
    value = decoded(opened(value))
    if is_role(step) and role_of(value) and isinstance(value.get("replies"), list):
        value = _turns_of_tree(value)
    if isinstance(value, list):
        if isinstance(step, int):
            return value[step] if -len(value) <= step < len(value) else None
        return [found for item in value if (found := _step(item, step)) is not None] or None
    if not isinstance(value, dict):
        return None
    word = str(step).casefold()
    key, is_test, wanted = (part.strip(" '\"") for part in word.rpartition("="))
    role = role_of(value)
    if role and (not is_test or key in TURN_KEYS) and role == ROLES.get(wanted, wanted):
        return value
    if str(step) in value:
        return value[str(step)]
    members = {str(name).casefold(): member for name, member in value.items()}
    if is_test:
        return value if str(members.get(key)).casefold() == wanted else None
    return members.get(word)


def _turns_of_tree(turn: dict[str, Any]) -> list[Any]:
    """A turn of an OpenAssistant tree without its replies, and then those."""
    return [turn | {"replies": None}, *turn["replies"]]
