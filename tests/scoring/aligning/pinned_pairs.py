"""Pairs whose scores under format-1 folders are pinned. Any change here voids the pins.

`python pinned_pairs.py FOLDER OUT.npz` stores what the installed likewise gives for them.
"""

import random
import sys
import zlib

import numpy as np

import likewise

COUNT = 3_000
CLASSES = {
    "who": "dog,cat,doctor,nurse,physician,teacher,driver,child,man,woman,manager,Helen,Laura,Omar",
    "did": "saw,chased,called,phoned,helped,paid,followed,visited,sees,loved,hated,met,thanked",
    "do": "open,close,buy,sell,purchase,fix,repair,lock,unlock,find,send,receive,pay,cancel",
    "thing": "door,doors,car,automobile,bill,invoice,parcel,package,window,café,account,password,"
    "umbrella,notebook,note book,kubernetes,zorblat,unzorblat,ticket,tickets,配送,"
    "pneumonoultramicroscopicsilicovolcanoconiosis,thermoregulationlessness",
    "how": "open,closed,red,blue,big,large,small,cheap,expensive,available,unavailable,late,broken",
    "where": "Paris,Rome,Oslo,the station,the airport,the office,the United Nations,the UN,school",
    "when": "Monday,Friday,Sunday,night,the weekend",
    "many": "2,two,3,three,12,a dozen,1200,twenty-one,21,-4,1.5 million",
    "code": "B12,B6,KX-410,KX-411,C++,E45",
    "not": ",,not,never,not really",
    "way": "in,out,on,off,up,down",
}
FRAMES = (
    "the {who} {did} the {who}",
    "the {who} was {did} by the {who} at {where}",
    "a {how} {who} {did} a {who} on {when}",
    "the {thing} is {not} {how}",
    "I can {not} {do} the {thing}",
    "why did the {who} {not} {do} the {how} {thing} ?",
    "{do} {many} {thing} for the {who}",
    "the {who} went from {where} to {where} on {when}",
    "the {who} went from {where} with a very old and rather {how} {thing} of some kind to {where}",
    "the {thing} for {code} is {how} , and the {thing} is {not} {how}",
    "turn the {thing} {way}",
    "no {who} of the very old and rather well known kind that we all like can {do} the {thing}",
    "{thing}",
    "{how} {thing}",
)


def pinned_pairs():
    draw = random.Random(11).random  # The one method whose sequence Python promises to keep.

    def pick(items):
        return items[int(draw() * len(items))]

    def fill(slot):
        return pick(CLASSES[slot[1:-1]].split(",")) if slot[0] == "{" else slot

    def sentence_pair():
        frame = pick(FRAMES).split()
        left = [fill(slot) for slot in frame]
        if draw() < 0.15:
            return left, [fill(slot) for slot in pick(FRAMES).split()]
        right = [fill(s) if draw() < 0.35 else word for s, word in zip(frame, left, strict=True)]
        at, edit = pick(range(len(right))), draw()
        if edit < 0.2 and len(right[at]) > 3 and right[at].isalpha():
            cut = pick(range(1, len(right[at])))
            right[at] = right[at][:cut] + pick(["", "e", "k"]) + right[at][cut + pick([0, 1]) :]
        elif edit < 0.3 and len(right) > 2:
            del right[at]
        elif edit < 0.6:
            twins = [n for n, slot in enumerate(frame) if slot[0] == "{" and frame.count(slot) > 1]
            if twins:
                first, last = twins[0], twins[-1]
                right[first], right[last] = right[last], right[first]
        return left, right

    pairs = []
    for number in range(COUNT):
        parts = [sentence_pair() for _ in range(60 if number % 150 == 0 else pick([1, 1, 1, 2]))]
        pairs.append([". ".join(" ".join(part[side]) for part in parts) for side in (0, 1)])
    return pairs


def checksum(pairs):
    return zlib.crc32(repr(pairs).encode())


def verdicts(model, pairs):
    """Scores in ten-thousandths, and each pair's conflict kinds as bits."""
    kinds = ["negation", "number", "identifier", "opposite", "order"]
    found = [model.explain(*pair) for pair in pairs]
    bits = [sum({1 << kinds.index(each.kind) for each in one.conflicts}) for one in found]
    return np.array([round(one.score * 1e4) for one in found], np.uint16), np.array(bits, np.uint8)


if __name__ == "__main__":
    made = pinned_pairs()
    scores, conflicts = verdicts(likewise.load(sys.argv[1]), made)
    np.savez_compressed(sys.argv[2], scores=scores, conflicts=conflicts, checksum=checksum(made))
