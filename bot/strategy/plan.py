"""What the bot wants to have, most urgent first."""

from collections.abc import Iterator

from bot.economy.workers import Workers
from bot.strategy.openings import OPENINGS
from bot.strategy.stance import Stance
from bot.strategy.tech import ARMOUR, RANGE, SPEED, WEAPONS, Want
from bot.world import World
from broodwar.logs import FRAMES_PER_MINUTE
from broodwar.unit_types import UnitType as T

_MAX_PROBES = 60
_MAX_SUPPLY = 200
_SIGNS_OF_CLOAK = (
    *(T.DARK_TEMPLAR, T.TEMPLAR_ARCHIVES, T.CITADEL_OF_ADUN, T.ARBITER),
    *(T.LURKER, T.LURKER_EGG, T.SPIDER_MINE, T.WRAITH),
)


class Plan:
    def __init__(self, world: World, workers: Workers) -> None:
        self._world = world
        self._workers = workers
        self._peak_supply = 0
        self._needs_detection = False

    def wants(self, stance: Stance) -> Iterator[Want]:
        world = self._world
        self._peak_supply = max(self._peak_supply, world.supply)
        yield from self._supply()
        if stance is Stance.ALL_IN:
            yield Want(T.GATEWAY)
            yield from self._army()
            return

        opening = OPENINGS[world.enemy_race]
        bases, gateways = len(world.all(T.NEXUS)), len(world.all(T.GATEWAY))
        probes = Want(T.PROBE, min(self._workers.places + 4 + 10 * (bases - len(world.ready(T.NEXUS))), _MAX_PROBES))
        yield Want(T.PROBE, min(8, probes.total))
        yield from self._detection()
        yield from (want for supply, want in opening.steps if supply <= self._peak_supply)
        yield probes
        # Expand when the army allows it and the bases are full, or when they run dry.
        crowded = len(world.all(T.PROBE)) >= self._workers.places
        if len(self._workers.patches) < 5 or (crowded and world.supply >= opening.expand_at + 30 * (bases - 1)):
            yield Want(T.NEXUS, len(world.ready(T.NEXUS)) + 1)
        if bases > 1:
            yield from self._middle_game()
        yield from self._army()
        if world.minerals > 300 and world.supply >= 20:
            yield Want(T.GATEWAY, min(gateways + 1, 2 + len(self._workers.patches) // 2, 16))
        if world.minerals > 700:
            yield Want(T.NEXUS, len(world.ready(T.NEXUS)) + 1)

    def _supply(self) -> Iterator[Want]:
        """Keep ahead by what the gateways and bases use up while a pylon is built."""
        world = self._world
        if not world.ready(T.PYLON) or world.supply_cap >= _MAX_SUPPLY:
            return
        needed = world.supply + 1 + 2 * len(world.ready(T.GATEWAY)) + len(world.ready(T.NEXUS))
        from_bases = 9 * len(world.ready(T.NEXUS))
        yield Want(T.PYLON, (min(needed, _MAX_SUPPLY - 1) - from_bases) // 8 + 1)

    def _detection(self) -> Iterator[Want]:
        world = self._world
        self._needs_detection |= world.has_seen(*_SIGNS_OF_CLOAK) or world.frame > 8 * FRAMES_PER_MINUTE
        if self._needs_detection:
            yield from map(Want, (T.ASSIMILATOR, T.CYBERNETICS_CORE, T.ROBOTICS_FACILITY, T.OBSERVATORY))
            yield Want(T.OBSERVER, 2 + (world.supply > 120))

    def _middle_game(self) -> Iterator[Want]:
        world = self._world
        if len(world.all(T.PROBE)) >= 30:
            yield Want(T.ASSIMILATOR, len(world.ready(T.NEXUS)))
            yield Want(T.GATEWAY, 5)
        if world.supply >= 90:
            yield from (Want(RANGE), Want(T.FORGE), Want(WEAPONS), Want(T.CITADEL_OF_ADUN), Want(SPEED), Want(ARMOUR))
        # The last buildings may float, or stand on an island.
        if world.supply >= 150 and world.frame > 18 * FRAMES_PER_MINUTE:
            yield from (Want(T.STARGATE), Want(T.SCOUT, 3))

    def _army(self) -> Iterator[Want]:
        world = self._world
        zealots, dragoons = len(world.all(T.ZEALOT)), len(world.all(T.DRAGOON))
        share = 0 if world.has_seen(T.MUTALISK, T.CARRIER) else OPENINGS[world.enemy_race].zealot_share
        can_shoot = world.ready(T.CYBERNETICS_CORE) and world.gas >= T.DRAGOON.gas
        if can_shoot and zealots >= share * (zealots + dragoons):
            yield Want(T.DRAGOON, dragoons + 1)
        else:
            yield Want(T.ZEALOT, zealots + 1)
