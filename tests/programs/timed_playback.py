"""Serves the demo's loser, and prints how long after the game appeared a client had connected."""

import sys
import time

from broodwar.bwapi.server import serving
from broodwar.playback import serve_match
from broodwar.recording import read_games

game = next(read_games(sys.argv[1]))
with serving() as server:
    start = time.monotonic()
    server.exchange([])
    print("connected after", time.monotonic() - start)
    serve_match(server, game, 1 - game.winner)
    print("ended at", server.data["frameCount"])
