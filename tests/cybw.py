"""A stand-in for CyBW, with only the names that CyBW bots are known or expected to use. Python 3.5 syntax.

`frames` are lists of (frame, bank, units, destroyed ids), as `tests/bwadvisor/test_cybw.py` makes them.
"""

import json
import os
from types import SimpleNamespace


def _getters(**values):
    return SimpleNamespace(**{name: (lambda value=value: value) for name, value in values.items()})


Races = SimpleNamespace(Zerg="Zerg", Terran="Terran", Protoss="Protoss")
EventType = SimpleNamespace(UnitDestroy=object())
UpgradeTypes = SimpleNamespace(**{"Upgrade_" + str(i): _getters(getID=i) for i in range(63)})
TechTypes = SimpleNamespace(**{"Tech_" + str(i): _getters(getID=i) for i in range(47)})


class Game:
    def __init__(self, script):
        self.frames, self.races = script["frames"], script["races"]
        self.frame, self.left_at, self.said = 0, None, []
        self.player = _getters(getID=0, getRace=self.races[0])
        self.player.getUnits = self.getAllUnits
        self.player.getUpgradeLevel = lambda kind: self.levels.get((0, kind.getID()), 0)
        self.player.hasResearched = lambda kind: bool(self.levels.get((1, kind.getID()), kind.getID() == 4))
        self.units, self.levels, self.destroyed = {}, {}, []
        self._apply()

    def advance(self):
        self.frame += 1
        self.destroyed = []
        if self.isInGame():
            self._apply()

    def _apply(self):
        bank, research, shown, gone, self.destroyed = self.frames[self.frame]
        names = "minerals gas supplyUsed gatheredMinerals gatheredGas supplyTotal".split()
        vars(self.player).update(vars(_getters(**dict(zip(names, bank)))))
        self.levels.update({(is_tech, kind): level for is_tech, kind, level in research})
        for unit, owner, kind, visible, completed, x, y, health, resources in shown:
            self.units[unit] = _getters(
                getID=unit,
                getPlayer=_getters(getID=owner),
                getType=_getters(getID=kind),
                isVisible=bool(visible),
                isCompleted=bool(completed),
                getPosition=SimpleNamespace(x=32 * x, y=32 * y),
                getHitPoints=health,
                getShields=0,
                getResources=resources,
            )
        for unit in gone + self.destroyed:
            self.units.pop(unit, None)

    def self(self):
        return self.player

    def enemies(self):
        return [_getters(getID=1, getRace=self.races[1])]

    def isInGame(self):
        return self.frame < len(self.frames) and self.left_at is None

    def getFrameCount(self):
        return self.frame

    def getAllUnits(self):
        return list(self.units.values())

    def getEvents(self):
        return [_getters(getType=EventType.UnitDestroy, getUnit=_getters(getID=unit)) for unit in self.destroyed]

    def sendText(self, text):
        print("said", text)

    def leaveGame(self):
        self.left_at = self.frame
        print("left at", self.frame)


if "CYBW_SCRIPT" in os.environ:
    with open(os.environ["CYBW_SCRIPT"]) as file:
        Broodwar = Game(json.load(file))
    BWAPIClient = _getters(connect=True, isConnected=True)
    BWAPIClient.update = Broodwar.advance
