"""Where things lie in BWAPI's shared memory. 4.2.0 to 4.4.0 and OpenBW agree, at 32 and 64 bits."""

import mmap
from enum import IntEnum
from typing import Any

import numpy as np

CLIENT_VERSION = 10003
SUPPORTED_VERSIONS = (10002, CLIENT_VERSION)
OLDER_VERSIONS = {4708: "4.1.2"}
"""These have no version field, and start with their revision."""

DATA_BYTES = 33_017_048
UNIT_SLOTS = 10_000
OUTGOING_SLOTS = 20_000
"""Commands, unit commands, shapes and strings in one frame. The server does not check the counts."""
TABLE_ROWS = 8
NO_UNIT = -1


def _struct(size: int, **fields: tuple[int, Any]) -> np.dtype:
    offsets, formats = zip(*fields.values(), strict=True)
    return np.dtype({"names": list(fields), "offsets": offsets, "formats": formats, "itemsize": size})


TABLE_ROW = _struct(12, serverProcessID=(0, "<u4"), isConnected=(4, "?"), lastKeepAliveTime=(8, "<u4"))

UNIT = _struct(
    336,
    player=(8, "<i4"),
    type=(12, "<i4"),
    positionX=(16, "<i4"),
    positionY=(20, "<i4"),
    hitPoints=(48, "<i4"),
    shields=(56, "<i4"),
    resources=(64, "<i4"),
    groundWeaponCooldown=(92, "<i4"),
    buildType=(148, "<i4"),
    trainingQueueCount=(152, "<i4"),
    remainingBuildTime=(184, "<i4"),
    remainingTrainTime=(188, "<i4"),
    remainingUpgradeTime=(196, "<i4"),
    order=(216, "<i4"),
    orderTarget=(220, "<i4"),
    exists=(272, "?"),
    isBurrowed=(280, "?"),
    carryResourceType=(284, "<i4"),
    isCloaked=(288, "?"),
    isCompleted=(289, "?"),
    isDetected=(291, "?"),
    isHallucination=(293, "?"),
    isIdle=(294, "?"),
    isLifted=(297, "?"),
    isPowered=(308, "?"),
    isVisible=(309, "(9,)?"),
    replayID=(332, "<i4"),
)

PLAYER = _struct(
    5788,
    name=(0, "S25"),
    race=(28, "<i4"),
    type=(32, "<i4"),
    isAlly=(40, "(12,)?"),
    isEnemy=(52, "(12,)?"),
    isNeutral=(64, "?"),
    startLocationX=(68, "<i4"),
    startLocationY=(72, "<i4"),
    isVictorious=(76, "?"),
    isDefeated=(77, "?"),
    leftGame=(78, "?"),
    minerals=(80, "<i4"),
    gas=(84, "<i4"),
    gatheredMinerals=(88, "<i4"),
    gatheredGas=(92, "<i4"),
    supplyTotal=(112, "(3,)<i4"),
    supplyUsed=(124, "(3,)<i4"),
    upgradeLevel=(4816, "(63,)<i4"),
    hasResearched=(5068, "(47,)?"),
    isUpgrading=(5162, "(63,)?"),
)

GAME = _struct(
    DATA_BYTES,
    client_version=(0, "<i4"),
    playerCount=(188, "<i4"),
    players=(192, (PLAYER, 12)),
    units=(69_656, (UNIT, UNIT_SLOTS)),
    replayFrameCount=(3_446_088, "<i4"),
    frameCount=(3_446_096, "<i4"),
    elapsedTime=(3_446_100, "<i4"),
    flags=(3_446_396, "(2,)?"),
    mapWidth=(3_446_400, "<i4"),
    mapHeight=(3_446_404, "<i4"),
    mapFileName=(3_446_408, "S261"),
    mapPathName=(3_446_669, "S261"),
    mapName=(3_446_930, "S33"),
    isWalkable=(3_709_148, "(1024,1024)?"),
    isBuildable=(4_757_724, "(256,256)?"),
    isVisible=(4_823_260, "(256,256)?"),
    startLocationCount=(10_586_480, "<i4"),
    startLocations=(10_586_484, "(8,2)<i4"),
    isInGame=(10_586_548, "?"),
    isReplay=(10_586_552, "?"),
    self=(10_586_608, "<i4"),
    enemy=(10_586_612, "<i4"),
    neutral=(10_586_616, "<i4"),
    eventCount=(10_586_620, "<i4"),
    events=(10_586_624, "(10000,3)<i4"),
    eventStrings=(10_706_628, "(1000,)S256"),
    stringCount=(10_962_628, "<i4"),
    strings=(10_962_632, f"({OUTGOING_SLOTS},)S1024"),
    shapeCount=(31_442_632, "<i4"),
    shapes=(31_442_636, f"({OUTGOING_SLOTS},10)<i4"),
    commandCount=(32_242_636, "<i4"),
    commands=(32_242_640, f"({OUTGOING_SLOTS},3)<i4"),
    unitCommandCount=(32_482_640, "<i4"),
    unitCommands=(32_482_644, f"({OUTGOING_SLOTS},6)<i4"),
)


def offset(struct: np.dtype, field: str) -> int:
    assert struct.fields
    return int(struct.fields[field][1])


def game_views(memory: mmap.mmap | bytearray) -> dict[str, np.ndarray]:
    """A view of each field of the game data, by BWAPI's name. Single values have no dimension."""
    whole = np.ndarray((), GAME, memory)
    return {name: whole[name] for name in GAME.names or ()}


class Event(IntEnum):
    MATCH_START = 0
    MATCH_END = 1
    MATCH_FRAME = 2
    MENU_FRAME = 3
    SEND_TEXT = 4
    RECEIVE_TEXT = 5
    PLAYER_LEFT = 6
    NUKE_DETECT = 7
    UNIT_DISCOVER = 8
    UNIT_EVADE = 9
    UNIT_SHOW = 10
    UNIT_HIDE = 11
    UNIT_CREATE = 12
    UNIT_DESTROY = 13
    UNIT_MORPH = 14
    UNIT_RENEGADE = 15
    SAVE_GAME = 16
    UNIT_COMPLETE = 17


class Command(IntEnum):
    SET_SCREEN_POSITION = 1
    PING_MINIMAP = 2
    ENABLE_FLAG = 3
    PRINTF = 4
    SEND_TEXT = 5
    PAUSE_GAME = 6
    RESUME_GAME = 7
    LEAVE_GAME = 8
    RESTART_GAME = 9
    SET_LOCAL_SPEED = 10
    SET_LAT_COM = 11
    SET_GUI = 12
    SET_FRAME_SKIP = 13


class UnitCommand(IntEnum):
    ATTACK_MOVE = 0
    ATTACK_UNIT = 1
    BUILD = 2
    BUILD_ADDON = 3
    TRAIN = 4
    MORPH = 5
    RESEARCH = 6
    UPGRADE = 7
    SET_RALLY_POSITION = 8
    MOVE = 10
    HOLD_POSITION = 12
    STOP = 13
    GATHER = 15
    RETURN_CARGO = 16
    RIGHT_CLICK_UNIT = 31
    CANCEL_CONSTRUCTION = 33


class Shape(IntEnum):
    TEXT = 1
    BOX = 2
    CIRCLE = 4
    LINE = 7


ON_SCREEN, ON_MAP = 1, 2
COMPLETE_MAP_INFORMATION, USER_INPUT = 0, 1
PLAYING_TYPES = (1, 2)
"""BWAPI's player types Computer and Player."""
UNKNOWN_RACE = 8
UNKNOWN_POSITION = (32_000, 32_064)
