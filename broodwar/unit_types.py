"""Races, and the unit types of a melee game, with BWAPI's ids and figures."""

from enum import IntEnum, auto
from typing import Self

import numpy as np

TYPE_COUNT = 234
"""BWAPI's type ids are below this. Those not listed here (heroes, critters, spells) count for nothing."""


class Race(IntEnum):
    """The playable races have BWAPI's ids."""

    ZERG = 0
    TERRAN = 1
    PROTOSS = 2
    UNKNOWN = 3

    @classmethod
    def of(cls, bwapi_id: int) -> Self:
        return cls(bwapi_id if 0 <= bwapi_id < cls.UNKNOWN else cls.UNKNOWN)

    @property
    def title_name(self) -> str:
        return self.name.title()


class Form(IntEnum):
    """The paper's three classes. A building is a building even when lifted."""

    NONE = 0
    GROUND = auto()
    BUILDING = auto()
    AIR = auto()


class Role(IntEnum):
    OTHER = 0
    WORKER = auto()
    ARMY = auto()
    BASE = auto()
    GAS = auto()
    SUPPLY = auto()
    PRODUCTION = auto()
    TECH = auto()
    DEFENCE = auto()


class UnitType(IntEnum):
    """Id, race, form, role, mineral price, gas price, doubled supply, and hit points plus shields."""

    race: Race
    form: Form
    role: Role
    minerals: int
    gas: int
    supply: int
    health: int

    def __new__(
        cls, bwapi_id: int, race: Race, form: Form, role: Role, minerals: int, gas: int, supply: int, health: int
    ) -> Self:
        member = int.__new__(cls, bwapi_id)
        member._value_ = bwapi_id
        member.race, member.form, member.role = race, form, role
        member.minerals, member.gas, member.supply, member.health = minerals, gas, supply, health
        return member

    MARINE = 0, Race.TERRAN, Form.GROUND, Role.ARMY, 50, 0, 2, 40
    GHOST = 1, Race.TERRAN, Form.GROUND, Role.ARMY, 25, 75, 2, 45
    VULTURE = 2, Race.TERRAN, Form.GROUND, Role.ARMY, 75, 0, 4, 80
    GOLIATH = 3, Race.TERRAN, Form.GROUND, Role.ARMY, 100, 50, 4, 125
    SIEGE_TANK = 5, Race.TERRAN, Form.GROUND, Role.ARMY, 150, 100, 4, 150
    SCV = 7, Race.TERRAN, Form.GROUND, Role.WORKER, 50, 0, 2, 60
    WRAITH = 8, Race.TERRAN, Form.AIR, Role.ARMY, 150, 100, 4, 120
    SCIENCE_VESSEL = 9, Race.TERRAN, Form.AIR, Role.ARMY, 100, 225, 4, 200
    DROPSHIP = 11, Race.TERRAN, Form.AIR, Role.ARMY, 100, 100, 4, 150
    BATTLECRUISER = 12, Race.TERRAN, Form.AIR, Role.ARMY, 400, 300, 12, 500
    SPIDER_MINE = 13, Race.TERRAN, Form.GROUND, Role.OTHER, 1, 0, 0, 20
    NUCLEAR_MISSILE = 14, Race.TERRAN, Form.AIR, Role.OTHER, 200, 200, 16, 100
    CIVILIAN = 15, Race.TERRAN, Form.GROUND, Role.ARMY, 0, 0, 0, 40
    SIEGED_TANK = 30, Race.TERRAN, Form.GROUND, Role.ARMY, 150, 100, 4, 150
    FIREBAT = 32, Race.TERRAN, Form.GROUND, Role.ARMY, 50, 25, 2, 50
    MEDIC = 34, Race.TERRAN, Form.GROUND, Role.ARMY, 50, 25, 2, 60
    LARVA = 35, Race.ZERG, Form.GROUND, Role.OTHER, 1, 1, 0, 25
    EGG = 36, Race.ZERG, Form.GROUND, Role.OTHER, 1, 1, 0, 200
    ZERGLING = 37, Race.ZERG, Form.GROUND, Role.ARMY, 50, 0, 1, 35
    HYDRALISK = 38, Race.ZERG, Form.GROUND, Role.ARMY, 75, 25, 2, 80
    ULTRALISK = 39, Race.ZERG, Form.GROUND, Role.ARMY, 200, 200, 8, 400
    BROODLING = 40, Race.ZERG, Form.GROUND, Role.OTHER, 1, 1, 0, 30
    DRONE = 41, Race.ZERG, Form.GROUND, Role.WORKER, 50, 0, 2, 40
    OVERLORD = 42, Race.ZERG, Form.AIR, Role.SUPPLY, 100, 0, 0, 200
    MUTALISK = 43, Race.ZERG, Form.AIR, Role.ARMY, 100, 100, 4, 120
    GUARDIAN = 44, Race.ZERG, Form.AIR, Role.ARMY, 50, 100, 4, 150
    QUEEN = 45, Race.ZERG, Form.AIR, Role.ARMY, 100, 100, 4, 120
    DEFILER = 46, Race.ZERG, Form.GROUND, Role.ARMY, 50, 150, 4, 80
    SCOURGE = 47, Race.ZERG, Form.AIR, Role.ARMY, 25, 75, 1, 25
    INFESTED_TERRAN = 50, Race.ZERG, Form.GROUND, Role.ARMY, 100, 50, 2, 60
    VALKYRIE = 58, Race.TERRAN, Form.AIR, Role.ARMY, 250, 125, 6, 200
    COCOON = 59, Race.ZERG, Form.AIR, Role.ARMY, 1, 1, 0, 200
    CORSAIR = 60, Race.PROTOSS, Form.AIR, Role.ARMY, 150, 100, 4, 180
    DARK_TEMPLAR = 61, Race.PROTOSS, Form.GROUND, Role.ARMY, 125, 100, 4, 120
    DEVOURER = 62, Race.ZERG, Form.AIR, Role.ARMY, 150, 50, 4, 250
    DARK_ARCHON = 63, Race.PROTOSS, Form.GROUND, Role.ARMY, 0, 0, 8, 225
    PROBE = 64, Race.PROTOSS, Form.GROUND, Role.WORKER, 50, 0, 2, 40
    ZEALOT = 65, Race.PROTOSS, Form.GROUND, Role.ARMY, 100, 0, 4, 160
    DRAGOON = 66, Race.PROTOSS, Form.GROUND, Role.ARMY, 125, 50, 4, 180
    HIGH_TEMPLAR = 67, Race.PROTOSS, Form.GROUND, Role.ARMY, 50, 150, 4, 80
    ARCHON = 68, Race.PROTOSS, Form.GROUND, Role.ARMY, 0, 0, 8, 360
    SHUTTLE = 69, Race.PROTOSS, Form.AIR, Role.ARMY, 200, 0, 4, 140
    SCOUT = 70, Race.PROTOSS, Form.AIR, Role.ARMY, 275, 125, 6, 250
    ARBITER = 71, Race.PROTOSS, Form.AIR, Role.ARMY, 100, 350, 8, 350
    CARRIER = 72, Race.PROTOSS, Form.AIR, Role.ARMY, 350, 250, 12, 450
    INTERCEPTOR = 73, Race.PROTOSS, Form.AIR, Role.OTHER, 25, 0, 0, 80
    REAVER = 83, Race.PROTOSS, Form.GROUND, Role.ARMY, 200, 100, 8, 180
    OBSERVER = 84, Race.PROTOSS, Form.AIR, Role.ARMY, 25, 75, 2, 60
    SCARAB = 85, Race.PROTOSS, Form.GROUND, Role.OTHER, 15, 0, 0, 30
    LURKER_EGG = 97, Race.ZERG, Form.GROUND, Role.ARMY, 1, 1, 0, 200
    LURKER = 103, Race.ZERG, Form.GROUND, Role.ARMY, 50, 100, 4, 125
    COMMAND_CENTER = 106, Race.TERRAN, Form.BUILDING, Role.BASE, 400, 0, 0, 1500
    COMSAT_STATION = 107, Race.TERRAN, Form.BUILDING, Role.TECH, 50, 50, 0, 500
    NUCLEAR_SILO = 108, Race.TERRAN, Form.BUILDING, Role.TECH, 100, 100, 0, 600
    SUPPLY_DEPOT = 109, Race.TERRAN, Form.BUILDING, Role.SUPPLY, 100, 0, 0, 500
    REFINERY = 110, Race.TERRAN, Form.BUILDING, Role.GAS, 100, 0, 0, 750
    BARRACKS = 111, Race.TERRAN, Form.BUILDING, Role.PRODUCTION, 150, 0, 0, 1000
    ACADEMY = 112, Race.TERRAN, Form.BUILDING, Role.TECH, 150, 0, 0, 600
    FACTORY = 113, Race.TERRAN, Form.BUILDING, Role.PRODUCTION, 200, 100, 0, 1250
    STARPORT = 114, Race.TERRAN, Form.BUILDING, Role.PRODUCTION, 150, 100, 0, 1300
    CONTROL_TOWER = 115, Race.TERRAN, Form.BUILDING, Role.TECH, 50, 50, 0, 500
    SCIENCE_FACILITY = 116, Race.TERRAN, Form.BUILDING, Role.TECH, 100, 150, 0, 850
    COVERT_OPS = 117, Race.TERRAN, Form.BUILDING, Role.TECH, 50, 50, 0, 750
    PHYSICS_LAB = 118, Race.TERRAN, Form.BUILDING, Role.TECH, 50, 50, 0, 600
    MACHINE_SHOP = 120, Race.TERRAN, Form.BUILDING, Role.TECH, 50, 50, 0, 750
    ENGINEERING_BAY = 122, Race.TERRAN, Form.BUILDING, Role.TECH, 125, 0, 0, 850
    ARMORY = 123, Race.TERRAN, Form.BUILDING, Role.TECH, 100, 50, 0, 750
    MISSILE_TURRET = 124, Race.TERRAN, Form.BUILDING, Role.DEFENCE, 75, 0, 0, 200
    BUNKER = 125, Race.TERRAN, Form.BUILDING, Role.DEFENCE, 100, 0, 0, 350
    INFESTED_COMMAND_CENTER = 130, Race.ZERG, Form.BUILDING, Role.TECH, 1, 1, 0, 1500
    HATCHERY = 131, Race.ZERG, Form.BUILDING, Role.BASE, 300, 0, 0, 1250
    LAIR = 132, Race.ZERG, Form.BUILDING, Role.BASE, 150, 100, 0, 1800
    HIVE = 133, Race.ZERG, Form.BUILDING, Role.BASE, 200, 150, 0, 2500
    NYDUS_CANAL = 134, Race.ZERG, Form.BUILDING, Role.TECH, 150, 0, 0, 250
    HYDRALISK_DEN = 135, Race.ZERG, Form.BUILDING, Role.TECH, 100, 50, 0, 850
    DEFILER_MOUND = 136, Race.ZERG, Form.BUILDING, Role.TECH, 100, 100, 0, 850
    GREATER_SPIRE = 137, Race.ZERG, Form.BUILDING, Role.TECH, 100, 150, 0, 1000
    QUEENS_NEST = 138, Race.ZERG, Form.BUILDING, Role.TECH, 150, 100, 0, 850
    EVOLUTION_CHAMBER = 139, Race.ZERG, Form.BUILDING, Role.TECH, 75, 0, 0, 750
    ULTRALISK_CAVERN = 140, Race.ZERG, Form.BUILDING, Role.TECH, 150, 200, 0, 600
    SPIRE = 141, Race.ZERG, Form.BUILDING, Role.TECH, 200, 150, 0, 600
    SPAWNING_POOL = 142, Race.ZERG, Form.BUILDING, Role.TECH, 200, 0, 0, 750
    CREEP_COLONY = 143, Race.ZERG, Form.BUILDING, Role.DEFENCE, 75, 0, 0, 400
    SPORE_COLONY = 144, Race.ZERG, Form.BUILDING, Role.DEFENCE, 50, 0, 0, 400
    SUNKEN_COLONY = 146, Race.ZERG, Form.BUILDING, Role.DEFENCE, 50, 0, 0, 300
    EXTRACTOR = 149, Race.ZERG, Form.BUILDING, Role.GAS, 50, 0, 0, 750
    NEXUS = 154, Race.PROTOSS, Form.BUILDING, Role.BASE, 400, 0, 0, 1500
    ROBOTICS_FACILITY = 155, Race.PROTOSS, Form.BUILDING, Role.PRODUCTION, 200, 200, 0, 1000
    PYLON = 156, Race.PROTOSS, Form.BUILDING, Role.SUPPLY, 100, 0, 0, 600
    ASSIMILATOR = 157, Race.PROTOSS, Form.BUILDING, Role.GAS, 100, 0, 0, 900
    OBSERVATORY = 159, Race.PROTOSS, Form.BUILDING, Role.TECH, 50, 100, 0, 500
    GATEWAY = 160, Race.PROTOSS, Form.BUILDING, Role.PRODUCTION, 150, 0, 0, 1000
    PHOTON_CANNON = 162, Race.PROTOSS, Form.BUILDING, Role.DEFENCE, 150, 0, 0, 200
    CITADEL_OF_ADUN = 163, Race.PROTOSS, Form.BUILDING, Role.TECH, 150, 100, 0, 900
    CYBERNETICS_CORE = 164, Race.PROTOSS, Form.BUILDING, Role.TECH, 200, 0, 0, 1000
    TEMPLAR_ARCHIVES = 165, Race.PROTOSS, Form.BUILDING, Role.TECH, 150, 200, 0, 1000
    FORGE = 166, Race.PROTOSS, Form.BUILDING, Role.TECH, 150, 0, 0, 1100
    STARGATE = 167, Race.PROTOSS, Form.BUILDING, Role.PRODUCTION, 150, 150, 0, 1200
    FLEET_BEACON = 169, Race.PROTOSS, Form.BUILDING, Role.TECH, 300, 200, 0, 1000
    ARBITER_TRIBUNAL = 170, Race.PROTOSS, Form.BUILDING, Role.TECH, 200, 150, 0, 1000
    ROBOTICS_SUPPORT_BAY = 171, Race.PROTOSS, Form.BUILDING, Role.TECH, 150, 100, 0, 900
    SHIELD_BATTERY = 172, Race.PROTOSS, Form.BUILDING, Role.DEFENCE, 100, 0, 0, 400
    MINERAL_FIELD = 176, Race.UNKNOWN, Form.NONE, Role.OTHER, 0, 0, 0, 0
    GEYSER = 188, Race.UNKNOWN, Form.NONE, Role.OTHER, 0, 0, 0, 0
    UNKNOWN = 233, Race.UNKNOWN, Form.NONE, Role.OTHER, 0, 0, 0, 0


def _by_type(attribute: str, default: int = 0) -> np.ndarray:
    table = np.full(TYPE_COUNT, default, np.int32)
    for member in UnitType:
        table[member] = getattr(member, attribute)
    return table


RACE = _by_type("race", Race.UNKNOWN)
FORM = _by_type("form")
ROLE = _by_type("role")
SUPPLY = _by_type("supply")
MAX_HEALTH = _by_type("health")
PRICE = _by_type("minerals") + _by_type("gas")
"""BWAPI's raw price: that of the last step of a morph alone, and of two zerglings."""


def _true_costs() -> np.ndarray:
    t = UnitType
    cost = PRICE.copy()
    cost[[t.LARVA, t.EGG, t.SPIDER_MINE, t.BROODLING, t.COCOON, t.LURKER_EGG]] = 0
    cost[[t.ZERGLING, t.SCOURGE]] //= 2
    made_from = {
        t.LAIR: [t.HATCHERY],
        t.HIVE: [t.LAIR],
        t.GREATER_SPIRE: [t.SPIRE],
        t.SUNKEN_COLONY: [t.CREEP_COLONY],
        t.SPORE_COLONY: [t.CREEP_COLONY],
        t.LURKER: [t.HYDRALISK],
        t.LURKER_EGG: [t.LURKER],
        t.GUARDIAN: [t.MUTALISK],
        t.DEVOURER: [t.MUTALISK],
        t.COCOON: [t.GUARDIAN],
        t.ARCHON: [t.HIGH_TEMPLAR] * 2,
        t.DARK_ARCHON: [t.DARK_TEMPLAR] * 2,
    }
    for member in t:
        if member.race == Race.ZERG and member.form == Form.BUILDING and member not in made_from:
            cost[member] += cost[t.DRONE]
    for member, parts in made_from.items():
        cost[member] += cost[parts].sum()
    return np.asarray(cost)


COST = _true_costs()
"""All that was paid for one unit, with the units that it was made from."""

# Turrets of tanks and goliaths, scanner sweeps, scarabs, map revealers, disruption webs and dark swarms.
_NOT_UNITS = [4, 6, 18, 24, 26, 31, 33, 85, 101, 105, 202]
IS_UNIT = ~np.isin(np.arange(TYPE_COUNT), _NOT_UNITS)
IS_RESOURCE = np.isin(np.arange(TYPE_COUNT), [UnitType.MINERAL_FIELD, UnitType.GEYSER]) | (ROLE == Role.GAS)
INNATE_TECHS = [4, 6, 12, 14, 18, 23, 26, 28, 29, *range(33, 47)]
"""BWAPI reports these as researched from the start, such as the scanner sweep."""
ADDONS = [107, 108, 115, 117, 118, 120, 121]
"""These turn neutral when their building lifts off or dies."""
