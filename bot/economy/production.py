"""Spending: each want in turn gets its money, or has it set aside."""

from collections.abc import Iterable

from bot.economy.construction import Construction
from bot.strategy.tech import REQUIRES, TRAINED_AT, Upgrade, Want
from bot.world import World
from broodwar.bwapi.layout import UnitCommand
from broodwar.unit_types import UnitType as T

_WALKING_MINERALS = 40
"""What is mined while a probe walks to its site."""
_RETRY_FRAMES = 120


class Production:
    def __init__(self, world: World, construction: Construction) -> None:
        self._world = world
        self._construction = construction
        self._no_room_until: dict[T, int] = {}
        self._minerals = self._gas = 0

    def act(self, wants: Iterable[Want]) -> None:
        world, sites = self._world, self._construction.sites
        self._minerals = world.minerals - sum(site.kind.minerals for site in sites)
        self._gas = world.gas - sum(site.kind.gas for site in sites)
        handled = set()
        for what, total in wants:
            if what not in handled and self._has(what) < total and self._can_make(what):
                handled.add(what)
                if isinstance(what, Upgrade):
                    self._research(what)
                elif what in TRAINED_AT:
                    self._train(what)
                else:
                    self._build(what)

    def _has(self, what: T | Upgrade) -> int:
        if isinstance(what, Upgrade):
            return self._world.upgrade_level(what.id)
        return len(self._world.all(what)) + sum(site.kind == what for site in self._construction.sites)

    def _can_make(self, what: T | Upgrade) -> bool:
        if what.gas > self._world.gas and not self._world.ready(T.ASSIMILATOR):
            return False
        return isinstance(what, Upgrade) or what not in REQUIRES or bool(self._world.ready(REQUIRES[what]))

    def _pay(self, what: T | Upgrade, credit: int = 0) -> bool:
        """Set the price aside, and say whether it was there. What waits for gas does not hold up minerals."""
        if what.gas and self._gas < what.gas:
            self._gas -= what.gas
            return False
        self._minerals -= what.minerals
        self._gas -= what.gas
        return self._minerals + credit >= 0

    def _research(self, upgrade: Upgrade) -> None:
        free = [lab for lab in self._world.ready(upgrade.researched_at) if not lab.upgrade_frames_left]
        if free and self._pay(upgrade):
            self._world.match.order(free[0].id, UnitCommand.UPGRADE, extra=upgrade.id)

    def _train(self, kind: T) -> None:
        world = self._world
        free = [b for b in world.ready(TRAINED_AT[kind]) if not b.queued and (b.powered or kind == T.PROBE)]
        if free and world.supply + kind.supply // 2 <= world.supply_cap and self._pay(kind):
            world.match.order(free[0].id, UnitCommand.TRAIN, extra=kind)

    def _build(self, kind: T) -> None:
        frame = self._world.frame
        if frame < self._no_room_until.get(kind, 0):
            return
        credit = _WALKING_MINERALS * (3 if kind == T.NEXUS else 1)
        if self._pay(kind, credit) and not self._construction.start(kind):
            self._no_room_until[kind] = frame + _RETRY_FRAMES
            on_the_way = self._has(T.PYLON) > len(self._world.ready(T.PYLON))
            if kind not in (T.NEXUS, T.ASSIMILATOR, T.PYLON) and not on_the_way:
                self._construction.start(T.PYLON)  # For want of powered ground.
