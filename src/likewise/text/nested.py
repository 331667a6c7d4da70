"""The texts inside nested values: lists, objects and chats.

Every string is read unless it is known to be structure, so a shape that nobody has foreseen gives
too much text and never too little.
"""

import hashlib
import json
import re
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from likewise.text.chats import ROLES, SAID, TURN_KEYS, Chosen, decoded, opened, role_of

# How a list or object of strings begins when it is stored in a string.
STORED_STARTS = ('{"', '["', "[{", "{'", "['")
# An object with none of these keys is no part of a chat, unless it lies in one.
TELLING_KEYS = (*TURN_KEYS, "type", "arguments", "args", "call_id", "tool_use_id")

# The `type` of those parts of a chat that only wrap what they hold.
_WRAPPERS = frozenset(
    "message text input_text output_text summary_text reasoning reasoning_text thinking refusal "
    "redacted_thinking tool_use tool_result function function_call function_call_output document "
    "image image_url input_image audio input_audio video file input_file base64 url".split()
)
# The keys under which a turn, or a part of one, keeps its ids, times and settings.
_BOOKKEEPING = re.compile(
    r"(.*_)?(id|uuid|identifier|at|date|time|timestamp|signature)|.*[a-z](Id|At|Signature)"
    r"|index|lang|language|model|model_name|weight|detail|format|created|finish_reason|stop_reason"
    r"|encrypted_content|cache_control|(media|mime)_?[tT]ype"
)
# The keys under which a chat keeps a picture, a sound or a file, or its address.
_ATTACHMENT = re.compile(r"data|bytes|url|images?|(image|audio|video|file)_?([uU]r[li]|data|id)")
_ARGUMENTS = ("arguments", "args", "input", "parameters")
_KEYS_KEPT = 1_000  # The same few keys come in every row, so what they mean is remembered.
_DATA_ADDRESS = re.compile(r"data:[\w/+.-]+;base64,")


class _Place(Enum):
    """Where a value lies, which settles how it is read."""

    OUTSIDE = auto()  # In no chat.
    SAID = auto()  # In what a turn says.
    BESIDE = auto()  # Under another key of a turn, where numbers are ratings and the like.
    ARGUMENTS = auto()  # In what a tool is given, where nothing is structure.


class _Turn(NamedTuple):
    start: int  # Among the texts that were found.
    role: str
    name: str = ""


def texts_in(value: Any) -> list[str]:
    """Each text that a value holds, in order. None is empty.

    >>> texts_in([{"role": "user", "content": "Hi", "id": "m1"}, {"note": "Bye", "stars": 4}])
    ['Hi', 'Bye']
    """
    reading = _Reading(is_whole=False)
    reading.add(opened(value), "", _Place.OUTSIDE)
    return reading.found


def whole_text(value: Any) -> str:
    """A value as one text, with all that tells it from another: speakers, numbers, tools, pictures.

    >>> print(whole_text({"name": "refund", "arguments": '{"order": 7}'}))
    refund
    order: 7
    """
    reading = _Reading(is_whole=True)
    reading.add(opened(value), "", _Place.OUTSIDE)
    first = value[0] if isinstance(value, list) and value else value
    turns = [] if isinstance(first, Chosen) else reading.turns
    return "\n".join(_with_speakers(reading.found, turns))


def _with_speakers(texts: list[str], turns: list[_Turn]) -> list[str]:
    """With a speaker's name before each turn that is out of the usual order.

    In that order, the user and the assistant take turns, perhaps after a system prompt. Such a chat
    is just its words, which is how stored indexes and decisions know it.
    """
    named = {(role, name) for _, role, name in turns if name}
    is_group = len(named) > len(dict(named))  # Several speakers have one role.
    speakers = {
        start: f"{role} {name}" if is_group and name else role
        for start, role, name in turns
        if start < len(texts)
    }
    expected = "system" if list(speakers.values())[:2] == ["system", "user"] else "user"
    for start, speaker in speakers.items():
        if speaker != expected:
            texts[start] = f"{speaker.upper()}: {texts[start]}"
        expected = "assistant" if speaker in ("user", "tool") else "user"
    return texts


def is_nested(value: Any) -> bool:
    """Whether an item is a turn, or a list of texts or turns. A tuple or record may be a row."""
    if isinstance(value, list) or getattr(value, "ndim", 0) > 0:
        return all(item is None or isinstance(item, str | dict) for item in value)
    return role_of(value) is not None


@lru_cache(_KEYS_KEPT)
def is_bookkeeping(key: str) -> bool:
    """Whether a turn keeps no text under this key, unless the value has several words."""
    return bool(_BOOKKEEPING.fullmatch(key)) and not _ATTACHMENT.fullmatch(key)


class _Reading:
    """Gathers the texts of one value. `is_whole`: also what only tells values apart."""

    def __init__(self, is_whole: bool) -> None:
        self.is_whole = is_whole
        self.found: list[str] = []
        self.turns: list[_Turn] = []

    def add(self, value: Any, key: str, place: _Place) -> None:
        """`key` is that of the object's member which the value is, or lies in."""
        if type(value) is str:
            self._add_string(value, key, place)
        elif isinstance(value, dict):
            self._add_object(value, key, place)
        elif isinstance(value, (list, tuple)):
            for item in value:
                self.add(item if place is _Place.ARGUMENTS else _as_part(item), key, place)
        elif isinstance(value, bytes):
            self._add_bytes(value, key, place)
        elif hasattr(value, "tolist"):  # pandas reads a list as a NumPy array.
            self.add(value.tolist(), key, place)
        elif self.is_whole and value is not None and value == value and place is not _Place.BESIDE:
            self._put(json.dumps(value) if isinstance(value, bool) else str(value), key, place)

    def _add_string(self, text: str, key: str, place: _Place) -> None:
        if not text:
            return
        if key and _is_attachment(text, key, place):
            self._add_attachment(text.encode(errors="replace"))
        elif key == "name" and place is _Place.SAID and " " not in text:
            self.found += [text] * self.is_whole  # A tool's.
        else:
            self._put(text, key, place)
            if not self.is_whole and text.startswith(STORED_STARTS) and "\\" in text:
                self._add_stored(text)

    def _add_stored(self, text: str) -> None:
        """Escapes such as \\n hide the words of a list or object that is stored in a string."""
        if (stored := decoded(text)) is not text:
            self.add(stored, "", _Place.ARGUMENTS)

    def _add_bytes(self, data: bytes, key: str, place: _Place) -> None:
        with suppress(UnicodeDecodeError):
            return self._add_string(data.decode(), key, place)
        self._add_attachment(data)

    def _add_attachment(self, content: bytes) -> None:
        """It becomes a number, since texts whose numbers differ are never taken for the same."""
        if self.is_whole:
            digest = hashlib.blake2b(content, digest_size=6).digest()
            self.found.append(f"attachment {int.from_bytes(digest)}")

    def _add_object(self, value: dict[Any, Any], key: str, place: _Place) -> None:
        if len(value) == 2 and place is not _Place.ARGUMENTS and _is_plain_turn(value):
            self.turns.append(_Turn(len(self.found), ROLES[value["role"]]))
            self._add_string(value["content"], "content", _Place.SAID)  # The usual case, quickly.
            return
        # Parquet gives every object the keys of all the others, with nulls.
        members = {str(name): member for name, member in value.items() if member is not None}
        if place is _Place.ARGUMENTS:
            for name in sorted(members):
                self._add_key(name)
                self.add(members[name], f"{key} {name}".lstrip(), place)
        elif (role := role_of(value)) or _is_part(members, place):
            self._add_part(members, role)
        else:
            for name, member in members.items():
                self._add_key(name)
                self.add(member, name, place)

    def _add_part(self, members: dict[str, Any], role: str | None) -> None:
        """A turn, or a part of one such as a call or a picture."""
        if role:
            own_name = "" if role == "tool" else str(members.get("name", ""))
            self.turns.append(_Turn(len(self.found), role, own_name))
        for name in _in_order(tuple(members), is_turn=bool(role)):
            member = members[name]
            is_speaker = self.is_whole and name in TURN_KEYS and str(member).casefold() == role
            if is_speaker or _is_structure(name, member, role):
                continue
            self._add_key(name)
            if name in _ARGUMENTS and not role:
                self.add(decoded(member), "", _Place.ARGUMENTS)
            else:
                is_said = not role or name in SAID or (name, role) == ("name", "tool")
                self.add(member, name, _Place.SAID if is_said else _Place.BESIDE)

    def _add_key(self, name: str) -> None:
        """A key of several words may be a text itself, as in {"question": "answer"}."""
        if name.count(" ") > 1:
            self.found.append(name)

    def _put(self, text: str, key: str, place: _Place) -> None:
        """In what tools are given and return, `min: 5` is not `max: 5`."""
        if self.is_whole and key:
            needs_key = place is _Place.ARGUMENTS or (place is _Place.SAID and key not in SAID)
            text = f"{key}: {text}" if needs_key else text
        self.found.append(text)


def _as_part(item: Any) -> Any:
    """Hugging Face stores the turns of a chat as JSON, each by itself, if their keys differ."""
    if type(item) is str and item.startswith('{"'):
        stored = decoded(item)
        if isinstance(stored, dict) and (role_of(stored) or _is_part(stored, _Place.OUTSIDE)):
            return stored
    return item


def _is_plain_turn(value: dict[Any, Any]) -> bool:
    role = value.get("role")
    return type(role) is str and role in ROLES and type(value.get("content")) is str


def _is_part(members: dict[str, Any], place: _Place) -> bool:
    """Whether an object that is no turn belongs to a chat: a call, a result or a picture."""
    kind = members.get("type")
    if "name" in members and ("arguments" in members or "args" in members):
        return True
    if "call_id" in members or "tool_use_id" in members:
        return True
    if type(kind) is not str:
        return place is _Place.SAID and members.keys() <= {"data", "mimeType", "mime_type"}
    # Outside a chat, a film or a product may have such a type too.
    is_chat_like = place is not _Place.OUTSIDE or len(members.keys() - {"id", "status"}) <= 2
    return (kind in _WRAPPERS and is_chat_like) or kind.endswith("_call")


@lru_cache(_KEYS_KEPT)
def _in_order(keys: tuple[str, ...], is_turn: bool) -> list[str]:
    """A tool's name and what is said come first, in whatever order a file has them."""
    first = [key for key in (SAID if is_turn else ("name", *SAID)) if key in keys]
    return first + [key for key in keys if key not in first]


def _is_structure(name: str, member: Any, role: str | None) -> bool:
    """Whether a member of a turn, or of a part of one, is known to say nothing."""
    if name == "cache_control":
        return True
    if name in SAID or isinstance(member, (dict, list)):
        return False
    if name in TURN_KEYS:
        return str(member).casefold() in ROLES
    if name == "type":
        return str(member) in _WRAPPERS
    if name == "status":
        return str(member) == "completed"
    is_speaker = name == "name" and role not in (None, "tool")
    # A date may have a space before its time.
    return (is_speaker or is_bookkeeping(name)) and str(member).count(" ") < 2


def _is_attachment(text: str, key: str, place: _Place) -> bool:
    if text.startswith("data:") and _DATA_ADDRESS.match(text):
        return True
    if " " in text or not _ATTACHMENT.fullmatch(key):
        return False
    return place in (_Place.SAID, _Place.BESIDE) and text.isascii()
