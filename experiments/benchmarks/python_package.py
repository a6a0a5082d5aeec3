"""Times the installed Python package: its environments, and a bot that is a Python object."""

import time
import warnings

import numpy as np

from parlor import spoof

GAMES = 4096
STEPS = 500


class AtRandom:
    def hide(self, turn: spoof.Turn) -> int:
        return turn.rng.choice(turn.legal)

    call = hide


def vector(players: int) -> None:
    env, rng = spoof.VectorEnv(GAMES, players=players), np.random.default_rng(0)
    step, stepping, began = env.reset(), 0.0, time.perf_counter()
    for _ in range(STEPS):
        actions = (rng.random(step.action_masks.shape) * step.action_masks).argmax(1)
        before = time.perf_counter()
        step = env.step(actions)
        stepping += time.perf_counter() - before
    whole, count = time.perf_counter() - began, GAMES * STEPS
    print(f"VectorEnv, {players} players: {count / stepping:,.0f} decisions a second,", end=" ")
    print(f"or {count / whole:,.0f} with random actions from NumPy")


def main() -> None:
    for players in (2, 3, 6):
        vector(players)
    warnings.simplefilter("ignore")
    began = time.perf_counter()
    spoof.tournament([AtRandom, "random"], games=2000)
    print(
        f"A Python bot against random: {2000 / (time.perf_counter() - began):,.0f} games a second"
    )


if __name__ == "__main__":
    main()
