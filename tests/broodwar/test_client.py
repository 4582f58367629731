import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np
import pytest

from broodwar.bwapi.client import connect
from broodwar.bwapi.layout import Command, Event, UnitCommand
from broodwar.bwapi.server import serving
from broodwar.errors import GameConnectionError, InputError
from broodwar.playback import serve_match
from broodwar.unit_types import UnitType as T
from predictor.advisor import Advisor
from tests.games import BOTH, DEMO, Story, followed, named, samples, shortened, table
from tests.servers import client_of, server_running

FRAME = (Event.MATCH_FRAME, 0, 0)


def playing(game, player=0, **options):
    return client_of(partial(serve_match, game=game, player=player, **options))


def scripted(after_first_frame):
    """A made-up game's first frame, and then whatever the script does."""

    def script(server):
        server.end_match = lambda won: None
        serve_match(server, Story().game(0), 0)
        del server.end_match
        after_first_frame(server)

    return client_of(script)


@pytest.mark.parametrize("player", [0, 1])
def test_a_game_through_the_playback_server_has_the_features_of_its_recording(player):
    game = samples()[1]
    with playing(game, player) as client:
        match = next(client.matches())
        assert np.array_equal(followed(match.observations(), every=1), table(game, player, every=1))
    assert match.won == (game.winner == player)


def test_a_random_opponent_is_unknown_until_a_unit_is_seen():
    story = Story()
    story.add(100, 1, T.ZERGLING, seen_by=BOTH)
    with playing(story.game(200), hide_race=True) as client:
        races = [named(row)["Races"] for row in followed(next(client.matches()).observations(), every=1)]
    assert races == ["Pv?"] * 100 + ["PvZ"] * 101


def test_leaving_ends_the_match_as_a_loss():
    with playing(Story().game(1000)) as client:
        match = next(client.matches())
        for frame in match.frames():
            if frame >= 10:
                match.leave()
    assert (match.frame, match.won) == (10, False)


def test_a_second_match_shows_no_unit_of_the_first():
    crowded, plain = Story(), Story()
    for _ in range(20):
        crowded.add(5, 0, T.ZEALOT)

    def script(server):
        for story in (crowded, plain):
            serve_match(server, story.game(30), 0)

    with client_of(script) as client:
        values = [named(followed(match.observations())[-1])["GroundUnitValue"] for match in client.matches()]
    assert values == [2200, 200]


def test_two_hundred_matches_on_one_connection_take_no_more_memory_than_twenty():
    game, used = shortened(samples()[0], 30), []
    with client_of(lambda server: [serve_match(server, game, 0) for _ in range(200)]) as client:
        tracemalloc.start()
        for match in client.matches():
            advisor = Advisor()
            for observation in match.observations():
                advisor.update(observation)
            used.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    assert len(used) == 200
    assert max(used[20:]) < max(used[:20]) + 2_000_000


def test_commands_text_and_shapes_reach_the_server_as_bwapi_reads_them():
    seen = {}

    def script(server):
        seen.update(
            {
                name: server.data[f"{name}s"][: server.data[f"{name}Count"]].tolist()
                for name in ("command", "unitCommand", "shape", "string")
            }
        )
        server.end_match(True)

    with scripted(script) as client:
        match = next(client.matches())
        match.order(3, UnitCommand.BUILD, x=7, y=8, extra=T.PYLON)
        match.send_text("gg é")
        match.draw_text(1, 2, "hello")
        match.draw_circle(5, 6, 9, 111, solid=True, on_map=True)
        list(match.frames())
    assert seen["command"] == [[Command.SET_LAT_COM, 0, 0], [5, 0, 0]]
    assert seen["unitCommand"] == [[2, 3, -1, 7, 8, 156]]
    assert seen["string"] == [b"gg ?", b"hello"]
    assert seen["shape"] == [[1, 1, 1, 2, 0, 0, 1, 1, 0, 0], [4, 2, 5, 6, 0, 0, 9, 0, 111, 1]]


def test_commands_past_the_buffers_end_are_dropped():
    with playing(Story().game(2)) as client:
        match = next(client.matches())
        for _ in range(20_050):
            match.order(1, UnitCommand.STOP)
        assert match.data["unitCommandCount"] == 20_000


def test_a_paused_game_yields_its_frame_once_and_chat_arrives_as_text():
    def script(server):
        server.exchange([FRAME])
        server.data["frameCount"][()] = 1
        server.data["eventStrings"][0] = b"\x1b\x03gl hf"
        server.exchange([(Event.RECEIVE_TEXT, 1, 0), FRAME])
        server.end_match(True)

    with scripted(script) as client:
        match = next(client.matches())
        assert [(frame, match.chat()) for frame in match.frames()] == [(0, []), (1, [(1, "gl hf")])]


def test_the_last_unit_id_counts_and_the_one_after_it_ends_observing_but_not_playing():
    def script(server):
        server.data["units"][9999] = server.data["units"][1]  # A second nexus.
        for frame, unit in ((1, 9999), (2, 10_000)):
            server.data["frameCount"][()] = frame
            server.exchange([(Event.UNIT_DISCOVER, unit, 0), FRAME])
        server.end_match(True)

    with scripted(script) as client:
        match = next(client.matches())
        observations = match.observations()
        rows = followed((next(observations) for _ in range(2)), every=1)
        assert [named(row)["BuildingValue"] for row in rows] == [400, 800]
        with pytest.raises(GameConnectionError, match="10,000 units"):
            next(observations)
        assert (list(match.frames()), match.won) == ([], True)


def test_a_live_game_refuses_the_observers_view():
    with playing(Story().game(2)) as client, pytest.raises(InputError, match="hides the opponent"):
        next(client.matches()).observations(view="observer")


def test_a_game_killed_in_the_middle_of_a_frame_is_an_error():
    command = [sys.executable, "-m", "broodwar.playback", DEMO, "0"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as server,
        connect(int(server.stdout.readline()), 30) as client,
    ):
        frames = next(client.matches()).frames()
        next(frames)
        server.kill()
        with pytest.raises(GameConnectionError, match="closed or died"):
            list(frames)


@pytest.mark.parametrize(("number", "name"), [(4708, r"4\.1\.2"), (10004, "10004")])
def test_other_versions_are_refused_by_name(number, name):
    with serving(1 << 29) as server, pytest.raises(GameConnectionError, match=f"{name}.*4.2.0 to 4.4.0"):
        server.data["client_version"][()] = number
        connect(server.pid, 1)


def test_version_4_2_is_accepted():
    def script(server):
        server.data["client_version"][()] = 10002
        serve_match(server, Story().game(3), 0)

    with server_running(script) as pid, connect(pid, 5) as client:
        assert list(next(client.matches()).frames()) == [0, 1, 2, 3]


def test_no_game_to_attach_to_is_an_error():
    with pytest.raises(GameConnectionError, match="no game to attach to"):
        connect(1 << 28, wait=0.05)


def test_garbage_in_the_resources_of_an_undetected_unit_is_ignored():
    def script(server):
        observer = server.data["units"][50]
        observer["player"], observer["type"], observer["resources"] = 1, T.OBSERVER, 1_286_412_288
        observer["exists"] = observer["isCloaked"] = observer["isVisible"][0] = True
        server.data["frameCount"][()] = 1
        server.exchange([(Event.UNIT_DISCOVER, 50, 0), FRAME])
        server.end_match(True)

    with scripted(script) as client:
        features = named(followed(next(client.matches()).observations(), every=1)[-1])
    assert (features["ObservedEnemyAirUnitValue"], features["ObservedResourceValue"]) == (100, 1500)
