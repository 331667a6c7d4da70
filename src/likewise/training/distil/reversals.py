"""Everyday actions and states that undo or rule out each other, which WordNet seldom pairs.

Model-written. Each word on the left is an opposite of each on the right.
"""

from itertools import product

# What is not the one is the other.
_EITHER_OR = (
    "allow permit grant authorize authorise : deny refuse forbid prohibit block ban revoke",
    "accept approve : reject refuse decline deny dismiss",
    "keep retain : discard delete remove erase",
    "enable activate : disable deactivate",
    "open : close shut",
    "show display reveal : hide conceal",
    "succeed pass : fail",
    "success : failure",
    "valid : expired",
    "required mandatory compulsory : optional",
    "convict : acquit",
    "like : dislike",
    "benign : malignant",
    "include : remove delete drop exclude omit erase",
)
# These have a middle: who was not charged need not have been refunded.
_WITH_A_MIDDLE = (
    "save : discard delete remove erase",
    "enable activate : suspend block",
    "open : lock",
    "love like : hate",
    "love : dislike",
    "confirm : cancel deny reject",
    "add insert append : remove delete drop exclude omit erase",
    "create : delete destroy remove erase",
    "restore recover : delete erase",
    "install attach mount : remove detach uninstall unmount",
    "start begin resume launch : stop end finish pause halt cancel abort terminate quit",
    "book reserve renew : cancel",
    "expand : collapse shrink",
    "maximize maximise : minimize minimise",
    "increase raise boost : decrease reduce lower cut",
    "rise grow climb gain surge soar : fall drop decline shrink plunge slump",
    "improve : worsen deteriorate degrade",
    "strengthen : weaken",
    "tighten : loosen ease relax",
    "accelerate : slow",
    "promote : demote",
    "stimulate induce activate enhance : inhibit suppress",
    "join enter : leave exit quit",
    "hire recruit : fire sack dismiss",
    "login logon signin : logout logoff signout",
    "send : receive",
    "sender : recipient receiver",
    "encrypt : decrypt",
    "encode : decode",
    "compress : decompress extract",
    "buy purchase : sell",
    "charge : refund",
    "deposit : withdraw withdrawal",
    "profit gain : loss",
    "income revenue : expense expenditure",
    "support back endorse : oppose",
    "praise : criticize criticise condemn blame",
    "admit : deny discharge",
    "whitelist allowlist : blacklist denylist blocklist",
    "max maximum : min minimum",
    "next : previous",
)


def _pairs(lines: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [pair for line in lines for pair in product(*map(str.split, line.split(":")))]


WITH_A_MIDDLE = _pairs(_WITH_A_MIDDLE)
REVERSALS = _pairs(_EITHER_OR) + WITH_A_MIDDLE
