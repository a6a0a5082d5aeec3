"""Spoof, the hidden-count guessing game: equilibria, exact evaluation, bots and environments.

Every function that needs rules takes them as keywords: `rules` (a preset), `players`, `tokens`,
`ending`, `after_draw`, `calls`, `on_hit`, `after_hit`, `first_fist` and `single_round`. Those that
are left out come from the first policy that is given, or else from the book.
"""

from ._bots import Bot, GameStart, Round, Turn
from ._environments import Step, VectorEnv, env
from ._policy import Policy
from ._rules import Rules
from ._situations import Situation, Situations, situations
from ._solving import (
    Evaluation,
    Solution,
    advise,
    efg,
    evaluate,
    line_up,
    respond,
    rule_of_thumb,
    simplify,
    solve,
)
from ._tournaments import (
    Standing,
    bots,
    chart,
    check_bot,
    compare,
    contest,
    new_bot,
    replay,
    strength,
    tournament,
)

__all__ = [
    "Bot",
    "Evaluation",
    "GameStart",
    "Policy",
    "Round",
    "Rules",
    "Situation",
    "Situations",
    "Solution",
    "Standing",
    "Step",
    "Turn",
    "VectorEnv",
    "advise",
    "bots",
    "chart",
    "check_bot",
    "compare",
    "contest",
    "efg",
    "env",
    "evaluate",
    "line_up",
    "new_bot",
    "replay",
    "respond",
    "rule_of_thumb",
    "simplify",
    "situations",
    "solve",
    "strength",
    "tournament",
]
