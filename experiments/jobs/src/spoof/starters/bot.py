#!/usr/bin/env python3
"""A Spoof bot to start from. It plays legally, and you can make it play well.

Try it:    parlor spoof check-bot THIS_FILE
Rank it:   parlor spoof contest THIS_FOLDER --bot nash --bot honest --out results

parlor runs this program and sends it one JSON object a line. Two types want an answer, which is one
number on a line:

  {"type":"hide","seat":0,"tokens":[3,2],"opener":1,"legal":[0,1,2,3]}
      How many tokens do you hide? `tokens` is by seat, and `opener` is the seat that calls first.
  {"type":"call","seat":0,"tokens":[3,2],"opener":1,"hand":2,"calls":[3],"legal":[0,1,2,4,5]}
      What do all the fists add up to? `hand` is what you hid, and `calls` are those before yours.

The others only tell you something. Do not answer them:

  {"type":"start","seat":0,"players":2,"tokens":[3,3],"identities":[0,1],"seed":7,"rules":{...}}
      A game begins. Players may change seats between games, and `identities` says who sits where.
  {"type":"reveal","hands":[2,0],"calls":[2,3],"opener":1,"winner":0}
      The fists are open. The lists are by seat, with null for a player who is out.
  {"type":"end","values":[1,0]}
      The game is over. Keep reading, for another may follow against the same rivals.

Whatever you print counts as an answer. To debug, use print(..., file=sys.stderr).
"""

import json
import random
import sys
from typing import Any

Message = dict[str, Any]


def hide(message: Message) -> int:
    """A random fist cannot be guessed."""
    legal: list[int] = message["legal"]
    return random.choice(legal)


def call(message: Message) -> int:
    """Our hand, plus half of the others' tokens. This tells later callers what we hold!"""
    legal: list[int] = message["legal"]
    others = sum(message["tokens"]) - message["tokens"][message["seat"]]
    aim = message["hand"] + others / 2
    return min(legal, key=lambda total: abs(total - aim) + random.random() / 4)


def learn(message: Message) -> None:
    """Gets each `reveal`. Count what your rivals hide here, and use it in `call`."""


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        # With this seed, the same contest gives the same games.
        random.seed(message["seed"])
    elif message["type"] == "hide":
        # Without the flush, the answer would wait in a buffer.
        print(hide(message), flush=True)
    elif message["type"] == "call":
        print(call(message), flush=True)
    elif message["type"] == "reveal":
        learn(message)
