"""The articles of a MediaWiki XML dump, as plain text."""

import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import ParseError, iterparse

from likewise.errors import InputError

# What gensim's filter leaves: bold and italic marks, heading marks, list marks, magic words.
_LEFT_OVER = re.compile(r"''+|==+|^[*#:;]+|__[A-Z]+__", re.MULTILINE)


def is_dump(head: str) -> bool:
    return bool(re.match(r"\s*(<\?xml[^>]*>\s*)?<mediawiki\b", head))


def articles(file: BinaryIO, name: object) -> Iterator[str]:
    """The markup of each article. Redirects, talk pages, templates and the like are left out."""
    try:
        events = iterparse(file, ("start", "end"))
        _, root = next(events)
        for event, element in events:
            if event == "end" and element.tag.rpartition("}")[2] == "page":
                revisions = element.findall("{*}revision/{*}text")
                is_article = element.findtext("{*}ns", "0") == "0"
                if revisions and is_article and element.find("{*}redirect") is None:
                    yield revisions[-1].text or ""
                root.clear()  # Or the tree would grow with the dump.
    except ParseError as error:
        raise InputError(f"{name} is not a whole XML dump ({error}). Download it again.") from error


def plain_text(markup: str) -> str:
    from gensim.corpora.wikicorpus import filter_wiki

    return _LEFT_OVER.sub(" ", filter_wiki(markup))
