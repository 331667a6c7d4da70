"""Everyday actions and states that undo or rule out each other, which WordNet seldom pairs.

Model-written. Each word on the left is an opposite of each on the right.
"""

from itertools import product

_REVERSALS = (
    "allow permit grant authorize authorise : deny refuse forbid prohibit block ban revoke",
    "accept approve : reject refuse decline deny dismiss",
    "confirm : cancel deny reject",
    "add insert append include : remove delete drop exclude omit erase",
    "create : delete destroy remove erase",
    "keep save retain : discard delete remove erase",
    "restore recover : delete erase",
    "install attach mount : remove detach uninstall unmount",
    "start begin resume launch : stop end finish pause halt cancel abort terminate quit",
    "enable activate : disable deactivate suspend block",
    "book reserve renew : cancel",
    "open : close shut lock",
    "show display reveal : hide conceal",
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
    "succeed pass : fail",
    "success : failure",
    "valid : expired",
    "required mandatory compulsory : optional",
    "support back endorse : oppose",
    "praise : criticize criticise condemn blame",
    "convict : acquit",
    "admit : deny discharge",
    "love like : hate dislike",
    "whitelist allowlist : blacklist denylist blocklist",
    "max maximum : min minimum",
    "next : previous",
    "benign : malignant",
)
REVERSALS = [
    pair for line in _REVERSALS for pair in product(*map(str.split, line.split(":", maxsplit=1)))
]
