"""A CyBW bot that does nothing but concede when the service says so. Runs on Python 3.5.

Copy `bwadvisor/cybw_adapter.py` beside it, and start `bwadvisor serve` on any Python 3.11.
"""

import sys
import time

import cybw
from cybw_adapter import RemoteAdvisor

client, game = cybw.BWAPIClient, cybw.Broodwar
while not client.connect():
    time.sleep(0.5)
while client.isConnected() and not game.isInGame():
    client.update()

advisor = RemoteAdvisor(game, *sys.argv[1:])
conceded = False
while client.isConnected() and game.isInGame():
    advice = advisor.update(wait=0.005)
    if advice.action == "concede" and not conceded:
        conceded = True
        game.sendText("gg")
        game.leaveGame()
    client.update()
advisor.close()
