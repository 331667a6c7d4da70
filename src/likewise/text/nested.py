"""The texts inside nested values: lists, objects, and chats as the usual APIs write them."""

import json
import re
from typing import Any, TypeAlias

# Each step is a position in a list, or a word: a key, a role, or "key=value".
Route: TypeAlias = tuple[int | str, ...]

# The key that names who speaks, and the one that then holds what is said.
TURN_KEYS = {"role": "content", "from": "value", "speaker": "text"}
# All that a turn says. Its other keys are ids, names and the like.
SAID = (
    "reasoning_content", "reasoning", "thinking", "content", "value", "text", "parts", "refusal",
    "tool_calls", "function_call",
)  # fmt: skip
# How a chat begins when it is stored as one string.
CHAT_STARTS = ("[{", "\n\nHuman: ")

_ROLES = {
    **dict.fromkeys(("user", "human", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "model", "bot"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation"), "tool"),
}
_TEXT_BLOCKS = frozenset(
    "text input_text output_text thinking refusal tool_use tool_result function document".split()
)
_IN_BLOCK = ("text", "thinking", "refusal", "content", "input", "function", "source")
_MEDIA_BLOCKS = frozenset(
    "image image_url input_image audio input_audio video file input_file base64 url "
    "redacted_thinking".split()
)
_STEP = re.compile(r"\.?\[([^\]]*)\]|\.([^.\[]+)")
_SPEAKER = re.compile(r"\n\n(Human|Assistant): ?")


class Number(str):
    """A number as a JSON file spells it."""

    __slots__ = ()


def parse_route(text: str) -> Route | None:
    """From what follows a column's name, such as `.user[0]`. None if it is no path."""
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
    return value


def texts_in(value: Any, numbers: bool = False) -> list[str]:
    """In their order, and none empty. With `numbers`, those and truth values count as texts."""
    found: list[str] = []
    _gather(opened(value), numbers, found)
    return found


def opened(value: Any) -> Any:
    """The turns of a chat that is stored as one string. Any other value is left as it is."""
    if type(value) is not str or not value.startswith(CHAT_STARTS):
        return value
    if value[0] == "\n":
        parts = _SPEAKER.split(value)
        return [{"role": r, "content": c} for r, c in zip(parts[1::2], parts[2::2], strict=True)]
    turns = _decoded(value)
    return turns if is_chat(turns) else value


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(role_of, value))


def is_role(word: int | str) -> bool:
    return isinstance(word, str) and word.rpartition("=")[2].strip(" '\"").casefold() in _ROLES


def role_of(value: Any) -> str | None:
    """Who speaks, by one name for each role. None if the value is no turn."""
    if isinstance(value, dict):
        for key, said in TURN_KEYS.items():
            if type(role := value.get(key)) is str and role:
                role = role.casefold()
                if said in value or (role in _ROLES and any(other in value for other in SAID)):
                    return _ROLES.get(role, role)
    return None


def _step(value: Any, step: int | str) -> Any:
    if type(value) is str:
        value = _decoded(opened(value))
    if isinstance(value, list):
        if isinstance(step, int):
            return value[step] if -len(value) <= step < len(value) else None
        return [found for item in value if (found := _step(item, step)) is not None] or None
    if not isinstance(value, dict):
        return None
    word = str(step).casefold()
    key, is_test, wanted = (part.strip(" '\"") for part in word.rpartition("="))
    role = role_of(value)
    if role and (not is_test or key in TURN_KEYS) and role == _ROLES.get(wanted, wanted):
        return value
    if str(step) in value:
        return value[str(step)]
    members = {str(name).casefold(): member for name, member in value.items()}
    if is_test:
        return value if str(members.get(key)).casefold() == wanted else None
    return members.get(word)


def _decoded(value: Any) -> Any:
    """A list or object that is stored as JSON in a string."""
    if type(value) is str and value.startswith(("[", "{")):
        try:
            return json.loads(value, parse_int=Number, parse_float=Number)
        except (ValueError, RecursionError):
            pass
    return value


def _gather(value: Any, numbers: bool, found: list[str]) -> None:
    if type(value) is str:
        if value:
            found.append(value)
    elif isinstance(value, dict):
        for member in _members(value):
            _gather(member, numbers, found)
    elif isinstance(value, list | tuple):
        for item in value:
            _gather(item, numbers, found)
    elif hasattr(value, "tolist"):  # pandas reads a list as a NumPy array.
        _gather(value.tolist(), numbers, found)
    elif numbers and value is not None and value == value and not isinstance(value, bytes):
        found.append(json.dumps(value) if isinstance(value, bool) else str(value))


def _members(value: dict[Any, Any]) -> list[Any]:
    """Those that may hold text."""
    if role_of(value):
        return [value[key] for key in SAID if key in value]
    if "arguments" in value and "name" in value:
        return [_decoded(value["arguments"])]
    if type(kind := value.get("type")) is str:
        said = [value[key] for key in _IN_BLOCK if value.get(key) is not None]
        if kind in _TEXT_BLOCKS and (said or value.get("data")):
            return said or [value["data"]]
        # An object of another kind may have such a type too, and a description.
        if kind in _MEDIA_BLOCKS:
            return [member for member in value.values() if type(member) is str and " " in member]
    return list(value.values())
