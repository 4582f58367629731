"""Our offsets and unit figures, against tables compiled from BWAPI's own source."""

import json

import pytest

from broodwar import unit_types
from broodwar.bwapi import layout


@pytest.mark.parametrize(
    ("ours", "name"),
    [
        (layout.GAME, "GameData"),
        (layout.UNIT, "UnitData"),
        (layout.PLAYER, "PlayerData"),
        (layout.TABLE_ROW, "GameInstance"),
    ],
)
def test_every_field_lies_where_bwapi_has_it(shared, ours, name):
    theirs = json.loads((shared / "reference/bwapi-layout.json").read_text())["versions"]["4.4.0"]["structs"][name]
    assert ours.itemsize == theirs["size"]
    for field, (dtype, offset) in ours.fields.items():
        assert (offset, dtype.itemsize) == (theirs["fields"][field]["offset"], theirs["fields"][field]["size"])


def test_unit_figures_and_ids_are_bwapis(shared):
    reference = json.loads((shared / "reference/bwapi-types.json").read_text())
    for kind in unit_types.UnitType:
        theirs = reference["unit_types"][kind]
        if kind.race is not unit_types.Race.UNKNOWN:
            form = "BUILDING" if theirs["isBuilding"] else "AIR" if theirs["isFlyer"] else "GROUND"
            expected = theirs["mineralPrice"], theirs["gasPrice"], theirs["supplyRequired"], form
            assert (kind.minerals, kind.gas, kind.supply, kind.form.name) == expected
    assert [kind["id"] for kind in reference["unit_types"] if kind["isAddon"]] == unit_types.ADDONS
    for ours, name in (
        (layout.Event, "EventType"),
        (layout.Command, "CommandType"),
        (layout.UnitCommand, "UnitCommandType"),
    ):
        theirs = {key.replace("_", "").upper(): value for key, value in reference["enums"][name].items()}
        assert all(theirs[member.name.replace("_", "")] == member for member in ours)


def test_true_costs_include_what_a_unit_was_made_from():
    t = unit_types.UnitType
    kinds = [t.ZERGLING, t.LURKER, t.ARCHON, t.HIVE, t.SUNKEN_COLONY, t.EGG]
    assert unit_types.COST[kinds].tolist() == [25, 250, 400, 950, 175, 0]
