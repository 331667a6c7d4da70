"""Takes out licence notices, which unrelated files share."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from likewise.text.columns import Column

# How the notices of MIT, ISC, Apache, BSD, the GPLs, MPL, Boost and Creative Commons begin,
_OPENINGS = (
    "permission is hereby granted|permission to use copy modify|licensed (under|to) the"
    "|redistribution and use in source|(this|it) (\\w+ )?is free software|is free software you can"
    "|source code form is subject|use of this source code is governed|distributed under the"
    "|(this work|text) is (licensed|available) under|software is provided as is"
)
# and how each of their paragraphs ends.
_CLOSINGS = (
    "licen[cs]es?( file| version [\\d.]+| [\\d.]+)?|following conditions( are met)?|to do so"
    "|any kind|portions of the software|in all copies|(in the|of this) software|merchantability"
    "|disclaimer|with the distribution|written permission|disclaimed|such damage|later version"
    "|more details|usa|mpl 2 0|express or implied|without restriction"
)
_LONGEST_PARAGRAPH = 600  # Characters.
# Comment marks may stand between any two words.
_OPENING, _CLOSING = (rf"\b(?:{p})\b".replace(" ", r"\W+") for p in (_OPENINGS, _CLOSINGS))
_OWNER = r"copyright\W+(?:c\W+)?\d{4}[^\n]{0,100}?(?:\n|\.\s)|all rights reserved"
_NOTICE = re.compile(
    rf"{_OWNER}|{_OPENING}(?:.{{0,{_LONGEST_PARAGRAPH}}}?{_CLOSING})+", re.IGNORECASE | re.DOTALL
)


def without_licences(texts: Column) -> Column:
    """A text that has nothing else stays whole."""
    has_notice = pc.match_substring_regex(texts, _OPENING, ignore_case=True)
    if not has_notice.true_count:
        return texts
    rests = [(text, _NOTICE.sub(" ", text)) for text in texts.filter(has_notice).to_pylist()]
    kept = [rest if re.search(r"\w", rest) else text for text, rest in rests]
    return pc.replace_with_mask(texts, has_notice, pa.array(kept, texts.type))
