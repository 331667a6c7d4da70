"""Recognises a query or a line of a program, in which every word and comma counts."""

import re

_SQL = re.compile(
    r"""(?is)\s*(?:select\ (?!(?:the|an?|your)\ \w+\ (?!from)).*\ from\ (?!(?:the|an?|your)\ )
      | insert\ into\ .*\b(?:values|select)\b | update\ \S+\ set\ .*=
      | delete\ from\ \S+(?:\ where\ |;?$) | (?:create|alter|drop)\ (?:table|index|view)\ )""",
    re.VERBOSE,
)
# A line that opens a block, assigns to a name, or is a call.
_STATEMENT = re.compile(
    r"""\s*(?:(?:if|elif|while|for|with|def|class)\ .*:$ | .*[({\[]$
      | [\w.\[\]]+\ ?[-+:]?=\ ?[^=\s] | (?:return\ )?[\w.]+\(.*\);?$(?<!\(s\)))""",
    re.VERBOSE,
)
_SIGN = re.compile(r"[:=({\[]")  # Much quicker to find.


def is_sql(text: str) -> bool:
    return bool(_SQL.match(text))


def is_program(text: str) -> bool:
    return bool(_SQL.match(text) or (_SIGN.search(text) and _STATEMENT.match(text)))
