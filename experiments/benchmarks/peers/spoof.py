"""Spoof beside OpenSpiel and LiteEFG, which are given the round as a game tree."""

import contextlib
import csv
import math
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import LiteEFG  # type: ignore[import-not-found, import-untyped, unused-ignore]
import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]
from timing import (
    Disagreement,
    Row,
    Word,
    parlor,
    parse_records,
    require_close,
    time_call,
    time_parlor,
)

# CFR+ wanders with three players, and its best NashConv comes within these.
CFR_ITERATIONS, MEASURE_EVERY = 100, 2
PREDICTIVE_ITERATIONS = 5000
ROUNDS, THEIR_ROUNDS = 5_000_000, 50_000


def load_round(rules: list[Word]) -> Any:
    return pyspiel.load_efg_game(parlor("spoof", "efg", *rules))


def best_of_cfr_plus(game: Any) -> tuple[float, float]:
    """The least NashConv seen, and the CPU time of the iterations up to it."""
    solver, seconds, seen = pyspiel.CFRPlusSolver(game), 0.0, []
    for _ in range(CFR_ITERATIONS // MEASURE_EVERY):
        start = time.process_time()
        for _ in range(MEASURE_EVERY):
            solver.evaluate_and_update_policy()
        seconds += time.process_time() - start
        seen.append((pyspiel.nash_conv(game, solver.average_policy()), seconds))
    return min(seen)


def predictive_cfr(game: Any, target: float, scratch: Path) -> float:
    """The CPU time of LiteEFG's iterations, until its last or its average policy meets `target`."""
    # It keeps a copy of the game in the home folder, and prints as it goes.
    with patch.dict(os.environ, HOME=str(scratch)), contextlib.redirect_stdout(sys.stderr):
        solver, graph = LiteEFG.OpenSpielEnv(game), LiteEFG.baselines.PCFR.graph()
    solver.set_graph(graph)
    seconds = 0.0
    for _ in range(PREDICTIVE_ITERATIONS):
        start = time.process_time()
        # Its own update_graph moves only the first two players.
        for player in range(1, game.num_players() + 1):
            solver.update(graph.strategy, upd_player=player)
        solver.update_strategy(graph.strategy)
        seconds += time.process_time() - start
        kinds = ("last-iterate", "linear-avg-iterate")
        if any(sum(solver.exploitability(graph.strategy, kind)) <= target for kind in kinds):
            return seconds
    raise Disagreement(f"LiteEFG does not reach a NashConv of {target}")


def their_nash_conv(game: Any, policy: Path) -> float:
    """What OpenSpiel makes of a policy that parlor saved."""
    chances: defaultdict[tuple[int, str], dict[str, float]] = defaultdict(dict)
    for row in csv.DictReader(parlor("spoof", "export", policy).splitlines()):
        heard = f" after {row['calls']}" if row["calls"] else ""
        name = f"hand {row['hand']}{heard}" if row["hand"] else "fist"
        chances[int(row["seat"]), name][row["action"]] = float(row["probability"])
    table: dict[str, list[tuple[int, float]]] = {}
    states = [game.new_initial_state()]
    while states:
        state = states.pop()
        if state.is_terminal():
            continue
        key, actions = state.information_state_string(), state.legal_actions()
        mix = chances.get((state.current_player(), key.split("-", 3)[3]))
        table[key] = [
            (action, mix.get(state.action_to_string(action), 0.0) if mix else 1 / len(actions))
            for action in actions
        ]
        states += [state.child(action) for action in actions]
    return float(pyspiel.nash_conv(game, table))


def solving(scratch: Path) -> Iterator[Row]:
    rules: list[Word] = ["--players", 3, "--single-round"]
    game, policy = load_round(rules), scratch / "round.policy"
    target, seconds = best_of_cfr_plus(game)
    command: list[Word] = ["spoof", "solve", *rules, "--method", "auto", "--target", target]
    ours = time_parlor(*command)
    parlor(*command, "--save", policy)
    require_close("NashConv", ours.records[0]["nash_conv"], their_nash_conv(game, policy), 1e-9)
    work = f"A round of 3 to NashConv {target:.3f}"
    yield Row(work, ours, "OpenSpiel CFR+", seconds)
    yield Row(work, ours, "LiteEFG predictive CFR+", predictive_cfr(game, target, scratch))


def random_play(scratch: Path) -> Row:
    game = load_round(["--single-round"])

    def prepare() -> Callable[[], list[list[float]]]:
        bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
        return lambda: [
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
            for seed in range(THEIR_ROUNDS)
        ]

    seconds, payoffs = time_call(prepare)
    command = ["spoof", "tournament", "--single-round", "--bot", "random", "--bot", "random"]
    ours = time_parlor(*command, "--games", ROUNDS)
    parlor(*command, "--games", THEIR_ROUNDS, "--log", scratch / "rounds.jsonl")
    logged = parse_records((scratch / "rounds.jsonl").read_text())[1:]
    require_close(
        "Drawn rounds",
        sum(game["values"] == [0.5, 0.5] for game in logged),
        payoffs.count([0.5, 0.5]),
        3 * math.sqrt(THEIR_ROUNDS),
    )
    return Row(f"{ROUNDS:,} random rounds", ours, "OpenSpiel", seconds * ROUNDS / THEIR_ROUNDS)


def rows(scratch: Path) -> Iterator[Row]:
    yield from solving(scratch)
    yield random_play(scratch)
