"""Playing bots against each other."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from .. import _core, _jobs
from .._errors import RequestError
from .._jobs import Path, file_input, is_lone
from .._listener import warn
from .._records import Record, Records
from ._bots import Seats, maker
from ._policy import as_policy
from ._rules import BotOptions
from ._solving import Evaluation

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Standing(Record):
    """One bot's results. `score` is its mean value, with a 95% interval."""

    _BRIEF = ("bot", "games", "score", "score_low", "score_high", "elo", "forfeits")
    bot: str
    games: int
    score: float
    score_low: float
    score_high: float
    elo: float
    forfeits: int
    forfeit_cause: str | None


class _Entries:
    """The bots of one job."""

    def __init__(self) -> None:
        self.given: list[tuple[str, _core.Policy | None]] = []
        self.seats = Seats()

    def spec(self, bot: object, label: str | None = None, usual: str = "policy") -> str:
        """Enters a bot. With no label, one that has no name of its own gets the `usual` one."""
        if isinstance(bot, os.PathLike):
            bot = f"policy:{os.fsdecode(bot)}"
        if isinstance(bot, str):
            if label is None or label == bot:
                return bot
            if "=" in label or ":" in label:
                raise RequestError(f"the label {label!r} may hold neither = nor :")
            return f"{label}={bot}"
        policy = as_policy(bot)
        if label is None:
            label = usual if policy else getattr(bot, "__name__", type(bot).__name__)
            label += f" {len(self.given) + 1}" * any(it[0] == label for it in self.given)
        if label == "zoo":
            raise RequestError("the label 'zoo' stands for the built-in bots; choose another")
        if not policy:
            self.seats.makers[label] = maker(label, bot)
        self.given.append((label, policy._inner if policy else None))
        return label

    def specs(self, bots: Any) -> list[str]:
        if isinstance(bots, Mapping) and not isinstance(bots, Record):
            return [self.spec(bot, str(label)) for label, bot in bots.items()]
        return [self.spec(bot) for bot in ([bots] if is_lone(bots) else bots)]

    def run(self, job: str, options: Mapping[str, Any], **keywords: object) -> _core.Outcome:
        if self.seats.makers and (keywords.get("shard") or keywords.get("resume")):
            raise RequestError("a run with a Python object in it cannot be sharded or resumed")
        if self.given and options.get("out"):
            # By these a checkpoint knows its own policies from others.
            saved = [it.to_bytes() if it else b"" for _, it in self.given]
            keywords["policies"] = [hashlib.sha256(it).hexdigest() for it in saved]
        known = BotOptions.__annotations__
        return _jobs.run(
            f"spoof {job}", options, known=known, given=self.given, seats=self.seats, **keywords
        )


def tournament(
    bots: Mapping[str, object] | Iterable[object],
    *,
    games: int | None = None,
    schedule: Literal["round-robin", "gauntlet", "mixed"] | None = None,
    max_tables: int | None = None,
    repeats: int | None = None,
    stand_in: bool = False,
    match_to: int | None = None,
    max_rounds: int | None = None,
    log: Path | None = None,
    shard: str | None = None,
    resume: bool = False,
    **options: Unpack[BotOptions],
) -> Records[Standing]:
    """Plays bots against each other at every table, and returns the standings, best first.

    Args:
        bots: By label, or as a list. Each is a spec such as "nash" or "exec:python3 bot.py", a
            `Policy`, or a Python `Bot`. Each seat gets a deep copy of an object, or the result of
            calling a class or a function.
        games: At each table; 1000 by default.
        schedule: Every choice of bots, the first with every choice of the others, or every mix.
        max_tables: With more tables than this, play an even sample of them.
        repeats: Play every table this many times with fresh bots.
        stand_in: Play a forfeited seat on at random, in place of stopping the game.
        match_to: Play matches to this many games won, and score the matches.
        max_rounds: A game that lasts longer is worth 0 to all still in it.
        log: Write every game to this file, for `replay`.
        shard: Like "2/8". It returns no records, and keeps its part in `out` for `parlor.merge`.
        resume: Go on with the interrupted run in `out`.

    A bot that forfeits gives a `ParlorWarning`, with its traceback if it has one.
    """
    entries = _Entries()
    outcome = entries.run(
        "tournament",
        options,
        bot=entries.specs(bots),
        games=games,
        schedule=schedule,
        max_tables=max_tables,
        repeats=repeats,
        stand_in=stand_in,
        match_to=match_to,
        max_rounds=max_rounds,
        log=log,
        shard=shard,
        resume=resume,
    )
    standings = Records.of(Standing, outcome)
    for it in standings:
        if it.forfeits:
            warn(f"{it.bot} forfeited {it.forfeits} games. In the first, it {it.forfeit_cause}")
    return standings


def compare(
    bot: object,
    rival: object,
    *,
    elo0: float | None = None,
    elo1: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    games: int | None = None,
    max_trials: int | None = None,
    match_to: int | None = None,
    max_rounds: int | None = None,
    **options: Unpack[BotOptions],
) -> Record:
    """Plays until a sequential test can tell whether `bot` is better than `rival`.

    A lead of `elo0` counts as not better, and one of `elo1` as better. `alpha` and `beta` are the
    chances of a wrong "better" and "not-better". Each trial has `games` at each table.
    """
    entries = _Entries()
    outcome = entries.run(
        "compare",
        options,
        bot=[entries.spec(bot), entries.spec(rival, usual="rival")],
        elo0=elo0,
        elo1=elo1,
        alpha=alpha,
        beta=beta,
        games=games,
        max_trials=max_trials,
        match_to=match_to,
        max_rounds=max_rounds,
    )
    return Record._of(outcome)


def chart(
    subject: object,
    *,
    state: str | Sequence[str] = (),
    games: int | None = None,
    against: object = "random",
    **options: Unpack[BotOptions],
) -> Evaluation:
    """Draws how a policy or a bot plays, and where it leaks. The result's `charts` have them all.

    A bot that follows no policy is watched for `games`, with `against` in the other seats. `state`
    names the states whose calls are drawn, like "2-3".
    """
    entries = _Entries()
    outcome = entries.run(
        "chart",
        options,
        subject=subject if isinstance(subject, os.PathLike) else entries.spec(subject),
        against=entries.spec(against, usual="rival"),
        state=state,
        games=games,
    )
    return Evaluation._of(outcome)


def strength(
    *,
    against: object = "honest",
    samples: Sequence[int] | None = None,
    games: int | None = None,
    match_to: int | None = None,
    max_rounds: int | None = None,
    **options: Unpack[BotOptions],
) -> Records[Record]:
    """Measures how the Monte-Carlo bots gain strength with more samples."""
    entries = _Entries()
    outcome = entries.run(
        "strength",
        options,
        against=entries.spec(against),
        samples=samples,
        games=games,
        match_to=match_to,
        max_rounds=max_rounds,
    )
    return Records.of(Record, outcome)


def contest(
    folder: Path,
    *,
    bot: str | Sequence[str] = (),
    games: int | None = None,
    repeats: int | None = None,
    max_tables: int | None = None,
    max_rounds: int | None = None,
    replay: str | Sequence[str] = (),
    wrapper: str | None = None,
    log: Path | None = None,
    **options: Unpack[BotOptions],
) -> Records[Standing]:
    """Ranks the programs and policy tables of a folder, and writes pages to hand out.

    The programs run unconfined, with all your rights, unless the command in `wrapper` confines
    them. The pages go to `out`, by default "contest-results". `bot` names further bots as
    yardsticks, and `replay` the entries whose tables are to be played again.
    """
    keywords = {
        "bot": bot,
        "games": games,
        "repeats": repeats,
        "max_tables": max_tables,
        "max_rounds": max_rounds,
        "replay": replay,
        "wrapper": wrapper,
        "log": log,
    }
    shown = [f"{name}={it!r}" for name, it in {**keywords, **options}.items() if it]
    call = f"parlor.spoof.contest({', '.join([repr(os.fsdecode(folder)), *shown])})"
    pages = options.pop("out", None) or "contest-results"
    outcome = _Entries().run("contest", options, folder=folder, pages=pages, call=call, **keywords)
    return Records.of(Standing, outcome)


def replay(
    log: Path,
    *,
    game: int | Sequence[int] = (),
    bot: str | None = None,
    forfeits: bool = False,
    **options: Unpack[_jobs.Options],
) -> Records[Record]:
    """Gives a tournament's log round by round: all, or some games, one bot's, or the forfeits."""
    inputs = [file_input(log, "the log") or ""]
    outcome = _jobs.run("spoof replay", options, inputs, game=game, bot=bot, forfeits=forfeits)
    return Records.of(Record, outcome)


def check_bot(command: Path, **options: Unpack[BotOptions]) -> Records[Record]:
    """Walks a program through the bot protocol. Each record says whether a check `passed`."""
    return Records.of(Record, _Entries().run("check-bot", options, command=command))


def new_bot(file: Path) -> Record:
    """Writes a program to start from, in Python or JavaScript as the new file's name ends."""
    return Record._of(_jobs.run("spoof new-bot", {}, file=file))


def bots() -> Records[Record]:
    """Lists the built-in bots, with their parameters."""
    return Records.of(Record, _jobs.run("spoof bots", {}))
