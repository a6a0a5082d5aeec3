import pickle
import threading

import numpy as np
import pandas as pd
import pytest

import parlor
from parlor import spoof

pytestmark = pytest.mark.filterwarnings("ignore:each table is played once")


@pytest.fixture(scope="module")
def book():
    return spoof.solve(tokens=(3, 3))


def test_a_solution_has_the_known_value_and_the_command_s_fields(book, command):
    assert book.values[0] == pytest.approx(0.533846079115, abs=1e-11)
    assert book.nash_conv < 1e-9
    assert [book] == command("spoof solve")
    assert book.states[0].tokens == [3, 3]
    assert spoof.evaluate(book.policy).values == book.values


@pytest.mark.filterwarnings("ignore:.*has no rows for")
def test_a_policy_survives_pickling_files_frames_and_arrays(book):
    policy = spoof.solve(tokens=(2, 1, 2), rules="porrinha", max_sweeps=1).policy
    policy.save("a.policy")
    policy.save("a.csv")
    assert pickle.loads(pickle.dumps(policy)) == policy == spoof.Policy.load("a.policy")
    copies = [
        spoof.Policy.load("a.csv", **policy.rules),
        spoof.Policy.load(pd.DataFrame(policy.export()), **policy.rules),
        spoof.Policy.from_array(policy.to_array(), **policy.rules),
    ]
    for copy in copies:
        assert copy.to_array() == pytest.approx(policy.to_array(), abs=1e-12)
    again = pickle.loads(pickle.dumps(book))
    assert (again, again.policy) == (book, book.policy)
    with pytest.raises(parlor.RequestError, match="saved with the rules"):
        spoof.Policy.load("a.policy", tokens=(1, 1, 2))


def test_a_function_is_asked_in_batches_or_singly():
    sizes = []

    def even(batch):
        sizes.append(len(batch))
        return (batch.action_masks / batch.action_masks.sum(axis=1, keepdims=True)).astype("f4")

    rules = {"players": 3, "tokens": 2, "rules": "british"}
    expected = spoof.evaluate(spoof.Policy.uniform(**rules)).nash_conv
    batched = spoof.Policy.from_function(even, batch_size=100, **rules)
    single = spoof.Policy.from_function(
        lambda it: dict.fromkeys(it.legal, 1 / len(it.legal)), batch_size=None, **rules
    )
    assert max(sizes) == 100 and sum(sizes) == len(spoof.situations(**rules))
    for policy in (batched, single):
        assert spoof.evaluate(policy).nash_conv == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda it: np.full((len(it), 7), 1 / 7), "3-3 seat 0 .*action 4 .* legal"),
        (lambda it: it.action_masks * 1.0, "add up to 2"),
        (lambda it: np.zeros((len(it), 7)), "every probability is 0"),
        (lambda it: np.full((len(it), 7), np.nan), "NaN"),
        (lambda it: np.ones(7), "shape"),
    ],
)
def test_rows_that_are_no_policy_are_refused(answer, cause):
    with pytest.raises(parlor.RequestError, match=cause):
        spoof.Policy.from_function(answer)


def test_the_tensor_is_as_documented_and_tells_situations_apart():
    every = spoof.situations()
    one = next(it for it in every if (it.state, it.hand, it.calls) == ("3-2", 1, (4,)))
    groups = [0, 0, 0, 1], [0, 0, 1, 0], [0, 1], [0, 1, 0, 0], [0, 0, 0, 0, 1, 0, 0], [0]
    assert one.tensor.tolist() == [it for group in groups for it in group]
    assert one.action_mask.nonzero()[0].tolist() == list(one.legal) == [0, 1, 2, 3, 5]
    every = spoof.situations(players=3, rules="porrinha", ending="last-loses")
    assert len(np.unique(every.tensors, axis=0)) == len(every)
    with pytest.raises(parlor.RequestError, match="too many"):
        spoof.situations(players=6)


def test_the_other_jobs_agree_with_the_commands(book, command):
    book.policy.save("book.policy")
    assert [spoof.advise(book, tokens=(2, 3), hand=1, heard=[2])] == command(
        "spoof advise book.policy --tokens 2,3 --hand 1 --heard 2"
    )
    simple = spoof.simplify(book, die=6, effort=0)
    assert [simple] == command("spoof simplify book.policy --die 6 --effort 0")
    assert spoof.evaluate(simple.policy).nash_conv == simple.nash_conv
    uniform = spoof.Policy.uniform()
    response = spoof.respond(uniform, seat=1)
    assert spoof.evaluate([uniform, response]).values[1] == pytest.approx(
        response.best_response_value
    )
    assert spoof.efg(tokens=1).startswith("EFG 2 R")
    assert "rule-of-thumb.html" in spoof.rule_of_thumb(book).files
    assert spoof.compare(book, "random", games=20).verdict == "better"
    assert [it.samples for it in spoof.strength(samples=[1, 2], games=4)] == [1, 2, 1, 2]
    assert "champion" in [it.name for it in spoof.bots()]
    assert spoof.chart("honest", games=50, tokens=1).rounds_watched >= 50


def test_a_tournament_of_specs_is_the_command_s(command):
    standings = spoof.tournament({"a": "honest", "b": "random"}, games=50, seed=3, log="log.jsonl")
    words = "spoof tournament --bot a=honest --bot b=random --games 50 --seed 3"
    assert standings == command(words)
    assert list(pd.DataFrame(standings).bot) == ["a", "b"]
    assert {it.game for it in spoof.replay("log.jsonl", game=[2, 5])} == {2, 5}


def test_a_policy_brings_its_rules_to_a_tournament():
    pub = spoof.solve(rules="british", players=3, tokens=1)
    bots = {"pub": pub.policy, "random": "random"}
    assert spoof.tournament(bots, games=30) == spoof.tournament(bots, games=30, **pub.policy.rules)
    with pytest.warns(parlor.ParlorWarning, match="pub was made for the rules"):
        spoof.tournament(bots, games=3, after_draw="same")


def test_a_contest_runs_a_new_bot(tmp_path):
    (tmp_path / "class").mkdir()
    spoof.new_bot("class/ada.py")
    assert all(it.passed for it in spoof.check_bot("class/ada.py"))
    standings = spoof.contest("class", bot="random", games=12, out="pages")
    assert {it.bot for it in standings} == {"ada", "random"}
    assert "parlor.spoof.contest(" in (tmp_path / "pages/index.html").read_text()


class Counter:
    """Plays as the bot `honest` might, and checks what it is told."""

    def __init__(self):
        self.rounds = 0

    def start(self, game):
        assert game.rules["players"] == len(game.tokens)
        self.seat = game.seat

    def hide(self, turn):
        assert turn.seat == self.seat and threading.current_thread() is threading.main_thread()
        self.hand = turn.rng.choice(turn.legal)
        return np.int64(self.hand)

    def call(self, turn):
        assert turn.hand == self.hand and turn.situation.tensor.any()
        guess = turn.hand + (sum(turn.tokens) - turn.tokens[turn.seat]) / 2
        return min(turn.legal, key=lambda it: abs(it - guess))

    def reveal(self, round):
        assert round.hands[self.seat] in (self.hand, None)
        self.rounds += 1


def test_a_python_bot_plays_as_an_object_a_class_or_a_function():
    own = Counter()
    results = [
        spoof.tournament({"mine": bot, "random": "random"}, games=40, players=3, schedule="mixed")
        for bot in (own, Counter, lambda: Counter())
    ]
    assert results[0] == results[1] == results[2]
    assert (results[0][0].bot, results[0][0].forfeits, own.rounds) == ("mine", 0, 0)


@pytest.mark.parametrize("method", ["hide", "call", "start", "reveal"])
@pytest.mark.parametrize("error", [ZeroDivisionError, SystemExit])
def test_a_bot_s_exception_is_a_forfeit_with_its_traceback(method, error):
    def the_faulty_line(self, _):
        raise error("no idea")

    broken = type("Broken", (Counter,), {method: the_faulty_line})
    with pytest.warns(parlor.ParlorWarning, match="Traceback"):
        loser = spoof.tournament([broken, "random"], games=6)[1]
    assert (loser.bot, loser.forfeits, loser.score) == ("Broken", 6, 0)
    assert "the_faulty_line" in loser.forfeit_cause and "no idea" in loser.forfeit_cause


@pytest.mark.parametrize("answer", [None, -1, 99, 2**70, 1.0, "1"])
def test_an_illegal_answer_is_a_forfeit(answer):
    bot = type("Wrong", (Counter,), {"hide": lambda self, turn: answer})
    with pytest.warns(parlor.ParlorWarning, match="not one of"):
        assert spoof.tournament([bot, "random"], games=2)[1].forfeits == 2


def test_a_bot_may_call_parlor_and_one_that_is_none_is_refused(book):
    class Asker(Counter):
        def hide(self, turn):
            self.hand = spoof.advise(book, tokens=turn.situation.tokens).actions[0].action
            return self.hand

    assert not any(it.forfeits for it in spoof.tournament([Asker, "random"], games=2))
    for bot in (3, object(), int, lambda turn: 1):
        with pytest.raises(TypeError, match="mine"):
            spoof.tournament({"mine": bot, "random": "random"})


def test_a_changed_policy_is_not_resumed(book):
    spoof.tournament({"mine": book, "b": "random"}, games=4, out="run")
    with pytest.raises(parlor.RequestError, match="another run"):
        bots = {"mine": spoof.Policy.uniform(), "b": "random"}
        spoof.tournament(bots, games=4, out="run", resume=True)
