import copy
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python import rl_agent_policy, rl_environment
from open_spiel.python.algorithms import cfr, exploitability
from pettingzoo.test import api_test, seed_test

import parlor
from parlor import openspiel, spoof

GAMES = [
    {},
    {"players": 3},
    {"players": 4, "tokens": 2, "rules": "british"},
    {"players": 3, "tokens": 2, "rules": "porrinha"},
    {"players": 3, "tokens": 1, "rules": "arena", "max_rounds": 2},
    {"players": 3, "tokens": 1, "single_round": True},
    {"players": 8, "tokens": 1},
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", GAMES)
def test_pettingzoo_accepts_the_environment(rules):
    api_test(spoof.env(**rules), num_cycles=200)
    seed_test(lambda: spoof.env(**rules), num_cycles=50)


def test_no_agent_is_shown_another_s_fist():
    def views(hands):
        env = spoof.env(players=3, render_mode="ansi")
        for action in [*hands, 4]:
            env.step(action)
            seen = env.observe("player_1")
            yield [it.tolist() for it in seen.values()], copy.deepcopy(env.infos), env.render()

    assert list(views([0, 1, 3])) == list(views([2, 1, 0]))
    assert list(views([0, 1, 3])) != list(views([0, 2, 3]))


@pytest.mark.parametrize("rules", GAMES)
def test_the_three_interfaces_play_one_game(rules):
    rng, vector = np.random.default_rng(1), spoof.VectorEnv(1, **rules)
    step, game = vector.reset(), pyspiel.load_game("parlor_spoof", rules)
    for _ in range(10):
        env, state = spoof.env(**rules), game.new_initial_state()
        rewards = {}
        for agent in env.agent_iter():
            seen, rewards[agent], terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
                continue
            assert agent == f"player_{step.players[0]}" == f"player_{state.current_player()}"
            tensor, mask = seen["observation"].tolist(), seen["action_mask"].tolist()
            assert tensor == step.observations[0].tolist() == state.information_state_tensor()
            assert mask == step.action_masks[0].tolist() == state.legal_actions_mask()
            action = rng.choice(state.legal_actions())
            env.step(action)
            state.apply_action(action)
            step = vector.step([action])
            assert (step.terminated | step.truncated)[0] == state.is_terminal()
        assert [rewards[it] for it in env.possible_agents] == state.returns()
        assert step.rewards[0] == pytest.approx(state.returns())


def test_play_in_the_vector_environment_gives_the_exact_value():
    rng, env = np.random.default_rng(2), spoof.VectorEnv(20_000, tokens=(2, 1))
    step, first = env.reset(), np.full(env.games, np.nan)
    while np.isnan(first).any():
        step = env.step((rng.random(step.action_masks.shape) * step.action_masks).argmax(axis=1))
        first = np.where(np.isnan(first) & step.terminated, step.rewards[:, 0], first)
    exact = spoof.evaluate(spoof.Policy.uniform(tokens=(2, 1))).values[0]
    assert first.mean() == pytest.approx(exact, abs=0.015)


def test_an_illegal_action_is_refused_and_moves_nothing():
    env = spoof.VectorEnv(2)
    env.reset()
    for actions in ([0, 4], [0, -1], [0.0, 1.0], [0]):
        with pytest.raises(parlor.RequestError):
            env.step(actions)
    assert env.step([0, 0]).players.tolist() == [1, 1]
    with pytest.raises(ValueError, match="may hide one of"):
        spoof.env().step(5)


@pytest.mark.parametrize("rules", [*GAMES, {"seat_tokens": "3:1:2"}])
def test_openspiel_accepts_the_game(rules):
    game = pyspiel.load_game("parlor_spoof", rules)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)
    state = game.new_initial_state().child(1)
    assert str(pickle.loads(pickle.dumps(state))) == str(state)
    assert pickle.loads(pickle.dumps(game)).num_players() == game.num_players()


@pytest.mark.parametrize(
    "rules",
    [
        {"tokens": 2},
        {"seat_tokens": "3:1", "calls": "possible"},
        {"players": 3, "tokens": 1},
        {"seat_tokens": "2:1:2", "first_fist": "nonempty", "calls": "possible"},
    ],
)
def test_nash_conv_of_a_round_is_openspiel_s(rules):
    game = pyspiel.load_game("parlor_spoof", {**rules, "single_round": True})
    solver, random = cfr.CFRSolver(game), policies.TabularPolicy(game)
    for _ in range(3):
        solver.evaluate_and_update_policy()
    weights = np.random.default_rng(3).random(random.action_probability_array.shape)
    weights *= random.legal_actions_mask
    random.action_probability_array = weights / weights.sum(axis=1, keepdims=True)
    for policy in (solver.average_policy(), random):
        expected = exploitability.nash_conv(game, policy)
        assert openspiel.evaluate(game, policy).nash_conv == pytest.approx(expected, abs=1e-9)


class Mixed(policies.Policy):
    """Each player follows a policy of its own."""

    def __init__(self, game, by_player):
        super().__init__(game, list(range(len(by_player))))
        self.by_player = [openspiel.to_openspiel(game, it) for it in by_player]

    def action_probabilities(self, state, player_id=None):
        return self.by_player[state.current_player()].action_probabilities(state)


@pytest.mark.parametrize("preset", ["book", "british", "porrinha", "arena"])
def test_whole_games_are_evaluated_exactly_even_if_players_differ(preset):
    rules = {"players": 3, "tokens": 1 + (preset == "porrinha"), "rules": preset}
    game, rng = pyspiel.load_game("parlor_spoof", rules), np.random.default_rng(4)

    def at_random(batch):
        weights = rng.random(batch.action_masks.shape) * batch.action_masks
        return weights / weights.sum(axis=1, keepdims=True)

    own = [spoof.Policy.from_function(at_random, **rules) for _ in range(3)]
    for seated in (own, own[:1] * 3):
        found, expected = openspiel.evaluate(game, Mixed(game, seated)), spoof.evaluate(seated)
        assert found.values == pytest.approx(expected.values, abs=1e-9)
        assert found.nash_conv == pytest.approx(expected.nash_conv, abs=1e-9)


@pytest.mark.parametrize("look", [lambda it: len(it.history()), lambda it: sum(it.history()[-2:])])
def test_a_policy_that_looks_beyond_its_situation_is_refused(look):
    class Looker(policies.Policy):
        def action_probabilities(self, state, player_id=None):
            legal, share = state.legal_actions(), 1 / (2 + look(state))
            return {legal[0]: share, legal[-1]: 1 - share}

    game = pyspiel.load_game("parlor_spoof")
    with pytest.raises(parlor.RequestError, match="in two ways"):
        openspiel.evaluate(game, Looker(game, [0, 1]))


def test_a_table_that_is_learnt_without_recall_can_be_evaluated():
    game = pyspiel.load_game("parlor_spoof(tokens=1,perfect_recall=False)")
    solver = pyspiel.OutcomeSamplingMCCFRSolver(game, seed=1)
    for _ in range(50):
        solver.run_iteration()
    assert 0 < openspiel.evaluate(game, solver.average_policy()).nash_conv <= 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("algorithm", ["dqn", "nfsp"])
def test_openspiel_s_networks_train_and_are_measured(algorithm):
    from open_spiel.python.jax import dqn, nfsp

    game = pyspiel.load_game("parlor_spoof(tokens=1,max_rounds=10)")
    env = rl_environment.Environment(game)
    sizes = game.information_state_tensor_size(), game.num_distinct_actions(), [8]
    small = {"batch_size": 8, "min_buffer_size_to_learn": 8, "learn_every": 8}
    make = {
        "dqn": lambda it: dqn.DQN(it, *sizes, **small),
        "nfsp": lambda it: nfsp.NFSP(it, *sizes, 100, 0.5, **small),
    }[algorithm]
    agents = {player: make(player) for player in range(2)}
    for _ in range(15):
        step = env.reset()
        while not step.last():
            step = env.step([agents[step.current_player()].step(step).action])
        for agent in agents.values():
            agent.step(step)
    result = openspiel.evaluate(game, rl_agent_policy.JointRLAgentPolicy(game, agents, False))
    assert 0 < result.nash_conv <= 2
