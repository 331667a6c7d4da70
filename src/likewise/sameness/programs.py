"""Recognises a query or a line of a program, in which every word and comma counts."""

import re

# Plain English starts with these words too, so the syntax must be there.
_SQL = re.compile(
    r"""(?is)\s*(?:(?-i:SELECT\ .*\ FROM\ )
      | select\ (?:distinct\ )?[^\s,]+(?:\ as\ \w+)?(?:,\ ?[^\s,]+(?:\ as\ \w+)?)*
          \ from\ (?!(?:the|an?|your|my)\ )
      | insert\ into\ .*\b(?:values|select)\b | update\ \S+\ set\ .*=
      | (?:delete\ from|drop\ (?:table|index|view)(?:\ if\ exists)?)\ \S+(?:\ where\ |;?$)
      | (?:create|alter)\ (?:table|index|view)\ (?:if\ not\ exists\ )?\w+
          \ ?(?:\(|(?:add|drop|rename|alter|on|as)\ ))""",
    re.VERBOSE,
)
# A line that opens a block or a bracket, assigns to a name, or is a call. ":(" opens nothing.
_STATEMENT = re.compile(
    r"""\s*(?:(?:if|elif|while|for|with|def|class)
          (?=\ \w+:|.*(?:[=<>_(\[]|\w\.\w|\b(?:in|is|not)\ \w+:))\ .*:$
      | .*(?<![:;'=-])[({\[]$
      | [\w.\[\]]+\ ?[-+:]?=\ ?[^=\s] | (?:return\ )?[\w.]+\(.*\);?$(?<!\(s\)))""",
    re.VERBOSE,
)
_SIGN = re.compile(r"[:=({\[]")  # Much quicker to find.


def is_sql(text: str) -> bool:
    return bool(_SQL.match(text))


def is_program(text: str) -> bool:
    return bool(_SQL.match(text) or (_SIGN.search(text) and _STATEMENT.match(text)))
