"""A Spoof bot that counts each seat's fists and calls the likeliest total.

parlor spoof check-bot "python3 counting_bot.py"
parlor spoof tournament --bot "mine=exec:python3 counting_bot.py" --bot nash
"""

import json
import random
import sys
from collections import Counter, defaultdict

# How often each seat has hidden each number of tokens.
seen: defaultdict[int, Counter[int]] = defaultdict(Counter)


def totals(hand: int, seat: int, tokens: list[int]) -> Counter[int]:
    """Weighs each total by the other seats' habits."""
    weights = Counter({hand: 1})
    for other, held in enumerate(tokens):
        if other != seat:
            wider: Counter[int] = Counter()
            for total, weight in weights.items():
                for fist in range(held + 1):
                    wider[total + fist] += weight * (1 + seen[other][fist])
            weights = wider
    return weights


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        random.seed(message["seed"])
    elif message["type"] == "hide":
        print(random.choice(message["legal"]), flush=True)
    elif message["type"] == "call":
        weights = totals(message["hand"], message["seat"], message["tokens"])
        print(max(message["legal"], key=weights.__getitem__), flush=True)
    elif message["type"] == "reveal":
        for seat, hand in enumerate(message["hands"]):
            if hand is not None:
                seen[seat][hand] += 1
