import json
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from broodwar.errors import InputError
from broodwar.replay.commands import actions
from broodwar.replay.container import DamageError, pack
from broodwar.replay.file import Kind, Replay
from broodwar.replay.result_files import host_result
from broodwar.replay.rewrite import rewrite, runnable_actions
from broodwar.replay.winner import judge
from tests.replays import PLAYERS, chat, leave, production, replay_bytes

VERSIONS = ("legacy", "1.18-1.20", "1.21+")


@pytest.fixture
def made(tmp_path):
    def make(*commands, name="game.rep", **options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(replay_bytes(commands, **options))
        return Replay(tmp_path / name)

    return make


@pytest.mark.parametrize("version", VERSIONS)
def test_all_formats_give_korean_names_and_chat(made, version):
    said = chat(50, 1, "안녕", encoding="cp949" if version == "legacy" else "utf-8")
    replay = made(said, version=version, title="\x03투혼 1.3", players=(("이영호", 1, 2), PLAYERS[1]))
    assert (replay.format, replay.frames, replay.map, replay.year) == (version, 9000, "투혼 1.3", 2014)
    assert [(player.name, player.race.name) for player in replay.players] == [("이영호", "TERRAN"), ("Beta", "ZERG")]
    assert replay.chat == [(50, 1, "안녕")]


def test_observers_teams_and_computers_are_told_from_a_duel(made):
    three = (*PLAYERS, ("Gamma", 1, 2))
    observed = made(*production(0), *production(2), players=three)
    assert (observed.kind, [player.name for player in observed.contestants]) == (Kind.DUEL, ["Alpha", "Gamma"])
    assert made(*production(0), *production(1), *production(2), players=three).kind is Kind.TEAM
    assert made(players=(PLAYERS[0], ("Tiamat Brood", 0, 1))).kind is Kind.COMPUTER


def test_real_replays_read_as_an_independent_reader_found_them(shared):
    for name, expected in json.loads((shared / "replays/expected.json").read_text()).items():
        replay = Replay(shared / "replays" / name)
        players = [{"name": p.name, "race": p.race.title_name, "computer": p.computer} for p in replay.players]
        assert (replay.format, replay.frames, replay.map, players) == tuple(
            expected[key] for key in ("format", "frames", "map", "players")
        )
        assert (replay.kind is Kind.DUEL) == (not name.startswith(("team", "computer")))
        verdict = judge(replay)
        if expected["result"] in ("left", "saver_left"):
            assert (replay.contestants[verdict.winner].name, verdict.evidence[0]) == (
                expected["winner"],
                expected["result"],
            )
        elif name.startswith(("conflict", "dropped", "undecided", "team", "computer")):
            assert verdict.winner is None


@pytest.mark.parametrize(
    ("commands", "eliminated", "winner", "evidence"),
    [
        ([leave(8000, 1)], None, 0, ("left",)),
        ([leave(8000, 0), leave(8100, 1)], None, 1, ("left",)),
        ([chat(10, 0, "hi", saver=1)], None, 0, ("saver_left",)),
        ([chat(7900, 1, "GG"), chat(7950, 0, "gg"), leave(8000, 1)], None, 0, ("left", "said_gg")),
        ([chat(100, 0, "gg"), leave(8000, 1)], None, 0, ("left",)),
        ([chat(10, 0, "hi", saver=0)], 1, 0, ("eliminated",)),
        ([leave(8000, 0)], 1, 0, ("eliminated",)),
        ([chat(7900, 0, "ㅈㅈ"), leave(8000, 1)], None, None, ("left", "said_gg")),
        ([leave(8000, 1, reason=6)], None, None, ()),
        ([leave(8000, 0), leave(8000, 1)], None, None, ()),
        ([leave(8000, 1, reason=0), leave(8000, 1, reason=6)], None, 0, ("left",)),
        ([], None, None, ()),
    ],
)
def test_the_winner_follows_from_the_evidence_or_is_unknown(made, commands, eliminated, winner, evidence):
    verdict = judge(made(*commands), eliminated=eliminated)
    assert (verdict.winner, verdict.evidence, verdict.doubt is None) == (winner, evidence, winner is not None)


def verdict_of(replay):
    verdict = judge(replay, host_result(replay))
    return verdict.winner, verdict.doubt is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"winner": "Beta", "loser": "Alpha"}, (1, True)),
        ({"winner": None, "is_crashed": True}, (None, False)),
        ({"winner": "Gamma", "bots": ["Gamma", "Delta"]}, (None, False)),
    ],
)
def test_sc_dockers_result_names_the_winner(made, tmp_path, result, expected, encoding):
    (tmp_path / "result.json").write_text(json.dumps({"bots": ["Alpha", "Beta"], **result}), encoding)
    assert verdict_of(made(name="player_0.rep")) == expected


def test_a_result_that_contradicts_the_replay_gives_no_winner(made, tmp_path):
    (tmp_path / "result.json").write_text(json.dumps({"bots": ["Alpha", "Beta"], "winner": "Beta"}))
    assert verdict_of(made(leave(8000, 1))) == (None, False)


@pytest.mark.parametrize(
    ("alpha", "beta", "expected"),
    [
        ({}, {}, (0, True)),
        ({"crash": True}, {}, (1, False)),
        ({"timers": [{"timeInMS": 10000, "frameCount": 1}]}, {"crash": True}, (1, False)),
        ({"gameTimeout": True, "score": 5}, {"score": 9, "crash": True}, (1, False)),
        ({}, {"won": True}, (None, False)),
    ],
)
def test_the_managers_two_lines_are_merged_as_it_merges_them(made, tmp_path, alpha, beta, expected):
    lines = [
        {"gameID": 6, "reportingBot": "Alpha", "opponentBot": "Beta", "won": False},
        {"gameID": 7, "reportingBot": "Alpha", "opponentBot": "Beta", "won": True, **alpha},
        {"gameID": 7, "reportingBot": "Beta", "opponentBot": "Alpha", "won": False, **beta},
    ]
    (tmp_path / "results.txt").write_text("\r\n".join(map(json.dumps, lines)) + "\r\n\r\n", "utf-8-sig")
    assert verdict_of(made(name="replays/ALPHA/000/00007-ALPH_BETA.rep")) == expected


def test_a_broken_result_file_is_named(made, tmp_path):
    (tmp_path / "result.json").write_text("{")
    with pytest.raises(InputError, match=r"result\.json: is not a result file"):
        host_result(made())


def test_copies_of_one_game_share_a_fingerprint(made):
    opening = production(0)
    one, other = (
        made(*opening, chat(5, 0, "hi", saver=0)),
        made(*opening, chat(5, 0, "hi", saver=1), frames=9050, name="b.rep"),
    )
    assert one.fingerprint == other.fingerprint != made(*production(1), name="c.rep").fingerprint


def test_a_remastered_replay_is_rewritten_in_the_classic_terms(made, tmp_path):
    tag = 2 << 13 | 3395
    select = bytes([0, 0x63, 2]) + struct.pack("<HHHH", tag, 0, 1 << 13 | 1, 1)
    click = bytes([0, 0x60]) + struct.pack("<HHHHHB", 7, 8, tag, 0, 228, 1)
    replay = made(
        (5, select),
        (6, click),
        (7, bytes([0, 0x55, 1])),
        version="1.21+",
        scenario=b"VER \2\0\0\0\xce\0STRx\4\0\0\0\0\0\0\0",
    )
    (tmp_path / "new.rep").write_bytes(rewrite(replay, runnable_actions(replay)))
    classic, narrow = Replay(tmp_path / "new.rep"), 2 << 11 | 1695
    assert [(action.code, action.body) for action in classic.actions()] == [
        (0x09, struct.pack("<BHH", 2, narrow, 9 << 11 | 1)),
        (0x14, struct.pack("<HHHHB", 7, 8, narrow, 228, 1)),
    ]
    assert (classic.format, classic.scenario) == ("legacy", b"VER \2\0\0\0\xcd\0STR \2\0\0\0\0\0")


def test_a_claimed_size_is_refused_before_memory_is_taken(made, tmp_path):
    (tmp_path / "huge.rep").write_bytes(pack([b"reRS", made().header, struct.pack("<I", 4_000_000_000)]))
    with pytest.raises(InputError, match="claims a section of 4,000,000,000 bytes"):
        Replay(tmp_path / "huge.rep").actions()


def test_a_chunk_that_unpacks_to_too_much_is_refused(tmp_path):
    bomb = zlib.compress(bytes(5_000_000))
    (tmp_path / "bomb.rep").write_bytes(pack([b"reRS"]) + struct.pack("<III", 0, 1, len(bomb)) + bomb)
    with pytest.raises(InputError, match="wrong size"):
        Replay(tmp_path / "bomb.rep")


@given(st.sampled_from(VERSIONS), st.integers(0, 400), st.binary(max_size=6), st.booleans())
def test_a_damaged_replay_is_refused_or_reads_as_before(tmp_path_factory, version, at, junk, cut):
    commands = [*production(0), leave(8000, 1)]
    path, data = tmp_path_factory.getbasetemp() / "fuzz.rep", replay_bytes(commands, version=version)
    path.write_bytes(data[:at] + (b"" if cut else junk + data[at + len(junk) :]))
    try:
        replay = Replay(path)
        rewrite(replay, runnable_actions(replay))
    except InputError as error:
        assert "fuzz.rep" in str(error)
    else:
        assert judge(replay).winner == 0


@given(st.lists(st.binary(max_size=40), max_size=6), st.binary(max_size=6))
def test_any_commands_parse_the_same_with_and_without_a_filter(blocks, tail):
    stream = b"".join(struct.pack("<IB", 7, len(block)) + block for block in blocks) + tail
    try:
        everything = list(actions(stream))
    except DamageError:
        assert tail
    else:
        assert list(actions(stream, (0, 5, 9))) == [action for action in everything if action.code in (0, 5, 9)]
