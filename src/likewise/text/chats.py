"""Recognises the turns of a chat, as the usual APIs and data sets write them."""

import ast
import json
import re
from typing import Any

# The key that names who speaks, and the one that then holds what is said.
TURN_KEYS = {"role": "content", "from": "value", "speaker": "text"}
# The usual keys for what a turn says, in the order in which it is said.
SAID = (
    "reasoning_content", "reasoning", "thinking", "content", "value", "text", "message", "parts",
    "refusal", "tool_calls", "function_call",
)  # fmt: skip
# How a chat begins when it is stored as one string.
CHAT_STARTS = ("[{", "\n\nHuman: ")
ROLES = {
    **dict.fromkeys(("user", "human", "prompter"), "user"),
    **dict.fromkeys(("assistant", "gpt", "chatgpt", "model", "bot"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation", "ipython"), "tool"),
}

_SPEAKER = re.compile(r"\n\n(Human|Assistant): ?")


class Number(str):
    """A number as a JSON file spells it."""

    __slots__ = ()


class Chosen(dict[Any, Any]):
    """A turn that was picked out of its chat, so that who speaks is already known."""


_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number)


def role_of(value: Any) -> str | None:
    """Who speaks, by one name for each role. None if the value is no turn."""
    if isinstance(value, dict):
        for key, said in TURN_KEYS.items():
            if type(role := value.get(key)) is str and role:
                role = role.casefold()
                if said in value or (role in ROLES and any(other in value for other in SAID)):
                    return ROLES.get(role, role)
    return None


def is_chat(value: Any) -> bool:
    """Whether this is a list of turns, perhaps with other objects, such as calls, among them."""
    if not isinstance(value, list):
        return False
    return all(isinstance(item, dict) for item in value) and any(map(role_of, value))


def opened(value: Any) -> Any:
    """The turns of a chat that is stored as one string. Any other value is left as it is."""
    if type(value) is not str or not value.startswith(CHAT_STARTS):
        return value
    if value[0] == "\n":
        parts = _SPEAKER.split(value)
        turns = zip(parts[1::2], parts[2::2], strict=True)
        return [{"role": role, "content": content} for role, content in turns]
    items = decoded(value)
    return items if is_chat(items) else value


def decoded(value: Any) -> Any:
    """The list or object that a string spells. Any other value is left as it is."""
    if type(value) is not str or not value.startswith(("[", "{")):
        return value
    try:
        if value.startswith(("[{'", "{'", "['")):  # As pandas writes them to a CSV.
            return ast.literal_eval(value)
        return _DECODER.decode(value)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return value
