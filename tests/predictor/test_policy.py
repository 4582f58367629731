from itertools import groupby, pairwise

from hypothesis import given
from hypothesis import strategies as st

from predictor.policy import Policy, Thresholds

RULES = Thresholds(
    concede_below=0.05, concede_steps=3, concede_from_frame=2400, all_in_below=0.25, all_in_from_frame=1200
)


def actions(estimates):
    policy, result = Policy(RULES), []
    for step, p_win in enumerate(estimates):
        policy.step(120 * step, p_win)
        result.append(str(policy.action))
    return result


def test_it_concedes_no_earlier_than_the_earliest_time():
    assert actions([0.01] * 30).index("concede") == 20


def test_a_dip_shorter_than_the_persistence_is_no_concession():
    assert "concede" not in actions([0.5] * 30 + [0.01] * 2 + [0.5] * 5)
    assert actions([0.5] * 30 + [0.01] * 3).index("concede") == 32


def test_all_in_needs_the_player_to_be_behind_and_falling():
    assert set(actions([0.2] * 40)) == {"play"}
    assert set(actions([0.9] * 20 + [0.4] * 20)) == {"play"}
    assert [action for action, _ in groupby(actions([0.5] * 20 + [0.2] * 5 + [0.01] * 5))] == [
        "play",
        "all_in",
        "concede",
    ]


def test_advice_is_withdrawn_only_after_a_real_recovery():
    assert actions([0.5] * 20 + [0.01] * 5 + [0.4] * 50)[-1] == "concede"
    assert actions([0.5] * 20 + [0.01] * 5 + [0.7] * 15)[-1] == "play"


@given(st.lists(st.tuples(st.sampled_from([0.01, 0.2, 0.45, 0.9]), st.integers(1, 6)), max_size=40))
def test_advice_never_goes_back_to_play_within_a_minute(stretches):
    runs = [(action, len(list(run))) for action, run in groupby(actions([p for p, n in stretches for _ in range(n)]))]
    assert all(length >= 12 for (_, length), (after, _) in pairwise(runs) if after == "play")
