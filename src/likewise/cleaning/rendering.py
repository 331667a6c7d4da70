"""Turns HTML into the plain text that a mail program would send beside it."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from likewise.cleaning.rule import mentions
from likewise.cleaning.signatures import has_message

BLOCKS = (
    "address|article|aside|blockquote|body|br|caption|center|dd|details|div|dl|dt|figcaption|"
    "figure|footer|h[1-6]|header|hr|html|li|main|nav|ol|p|pre|section|summary|table|td|th|tr|ul"
)
_BLOCKS = frozenset(BLOCKS.replace("h[1-6]", "h1|h2|h3|h4|h5|h6").split("|"))
_NEVER_CLOSED = frozenset("base br col hr img input link meta source wbr".split())
_UNSEEN = frozenset("head script style title xml".split())
_STRUCK = frozenset(("del", "s", "strike"))
_REWRITTEN = _UNSEEN | _STRUCK | {"blockquote", "pre", "sup"}
_SIGNATURE_CLASS = re.compile(
    r"\b(?:x_)?(?:gmail_|moz-|protonmail_|AppleMail|ms-outlook-mobile-|zd-|email-)?[Ss]ignature"
)
_QUOTE_CLASS = re.compile("gmail_quote|protonmail_quote")
_HIDDEN = re.compile(r"display: ?none")
_SIGNS = ("signature", "_quote", "none", "moz-")  # Of the attributes that the patterns above find.
# The caller has escaped every "<" that starts no tag, so no parser is needed; Python's own took
# three times as long.
_TAG_AND_TEXT = re.compile(r"(?:<(/?)([\w:-]+)([^<>]*)>|^)([^<]*)")
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S*))?""")
_TAGS_KEPT = 256  # A mail program writes the same few again and again.
_DEEPEST = 200  # Open elements. Deeper ones are tags that nobody closed.


class _Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    start: int  # Where its text starts among the pieces.


def render(page: str, keeps_details: bool, set_aside: Callable[[str], str]) -> str:
    """The text of a page, with ">" before each line of quoted mail. Each "<" starts a tag.

    `set_aside` is given each preformatted block, and returns what is to stand for it.
    """
    renderer = _Renderer(keeps_details, set_aside)
    for is_closing, tag, attributes, text in _TAG_AND_TEXT.findall(page):
        if is_closing:
            renderer.close(tag.lower())
        elif tag:
            renderer.open(tag.lower(), attributes)
        renderer.pieces.append(html.unescape(text) if "&" in text else text)
    return _tidy("".join(renderer.pieces))


def _tidy(text: str) -> str:
    lines = [" ".join(line.split()) for line in text.split("\n") if line]
    # The space after two dashes is what marks a signature.
    return "\n".join("-- " if line == "--" else line for line in lines if line)


class _Renderer:
    """An element's text is changed when it closes, so one that never does loses nothing."""

    def __init__(self, keeps_details: bool, set_aside: Callable[[str], str]) -> None:
        self.pieces: list[str] = []
        self._open: list[_Element] = []
        self._keeps_details, self._set_aside = keeps_details, set_aside

    def open(self, tag: str, source: str) -> None:
        is_read = source and (
            self._keeps_details or tag == "blockquote" or mentions(source, _SIGNS)
        )
        attributes = _attributes(source) if is_read else {}
        if tag in _BLOCKS:
            self.pieces.append("\n")
        if self._keeps_details and (shown := _shown_without_words(tag, attributes)):
            self.pieces.append(f" {shown} ")
        if tag not in _NEVER_CLOSED and len(self._open) < _DEEPEST:
            self._open.append(_Element(tag, attributes, len(self.pieces)))

    def close(self, tag: str) -> None:
        for depth in reversed(range(len(self._open))):
            if (element := self._open[depth]).tag == tag:
                del self._open[depth:]
                if element.attributes or tag in _REWRITTEN:
                    text = "".join(self.pieces[element.start :])
                    self.pieces[element.start :] = [self._text_of(element, text)]
                break
        if tag in _BLOCKS:
            self.pieces.append("\n")

    def _text_of(self, element: _Element, text: str) -> str:
        tag, attributes, _ = element
        if self._keeps_details and tag in ("head", "title"):
            return f"{text}\n"
        if self._keeps_details and tag in _STRUCK:
            return f" (struck out: {text}) "
        if tag in _UNSEEN or _HIDDEN.search(attributes.get("style", "")):
            return ""
        if tag == "blockquote" and self._is_quoted_mail(attributes):
            return "\n".join(f"> {line}" for line in _tidy(text).split("\n"))
        names = f"{attributes.get('class')} {attributes.get('id')}"
        # People do type their message into the box that holds their signature.
        if _SIGNATURE_CLASS.search(names) and not has_message(_tidy(text)):
            return ""
        if tag == "pre" and "moz-" not in names:
            return self._set_aside(text.strip("\n"))
        if tag == "sup" and text.lstrip("-−").isdigit():
            return f"^{text}"
        address = attributes.get("href", "").removeprefix("mailto:")
        if self._keeps_details and address.rstrip("/") not in text:
            return f"{text} {address} "
        return text

    def _is_quoted_mail(self, attributes: dict[str, str]) -> bool:
        """Writers indent their own words with a blockquote too, but that one has a style."""
        if attributes.get("type") == "cite" or _QUOTE_CLASS.search(attributes.get("class", "")):
            return True
        around = (element.attributes.get("class", "") for element in self._open)
        return not attributes and any(map(_QUOTE_CLASS.search, around))


@lru_cache(_TAGS_KEPT)
def _attributes(source: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(source)
    return {name.lower(): html.unescape(value.strip("\"'")) for name, value in found}


def _shown_without_words(tag: str, attributes: dict[str, str]) -> str:
    """What stands for an image, a frame or a field of a form. A tracking pixel shows nothing."""
    if tag in _UNSEEN or attributes.get("width") in ("0", "1", "1px"):
        return ""
    shown = [attributes.get("alt"), attributes.get("src")]
    if tag == "input" and attributes.get("type") != "hidden":
        shown.append(attributes.get("value"))
    shown += [state for state in ("checked", "selected") if state in attributes]
    return " ".join(filter(None, shown))
