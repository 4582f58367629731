"""The bot in one match: its managers, their turns, and keeping a fault in one from stopping the rest."""

from collections.abc import Callable, Iterator
from pathlib import Path

from bot.army.command import Command
from bot.army.scouting import Scouting
from bot.counsel import AdvisorFactory, Counsel
from bot.economy.construction import Construction
from bot.economy.placement import Placement
from bot.economy.production import Production
from bot.economy.workers import Workers
from bot.game_log import LOG_VERSION, WRITE_FOLDER, GameLog
from bot.map.terrain import Terrain
from bot.strategy.plan import Plan
from bot.world import World
from broodwar.bwapi.match import Match

TURN_FRAMES = 6
"""Orders show in BWAPI's data after the latency, so managers wait this long between turns."""


class Bot:
    def __init__(
        self, match: Match, make_advisor: AdvisorFactory, heed_all_in: bool = True, log_folder: Path = WRITE_FOLDER
    ) -> None:
        self._match = match
        self.log = GameLog(log_folder)
        races = [race.title_name for race in match.reader.races]
        self.log.write("start", version=LOG_VERSION, map=match.map_name, names=match.reader.names, races=races)
        self.counsel = Counsel(match, make_advisor, self.log, heed_all_in)
        self._world = World(match)
        self._workers = Workers(self._world)
        self._managers: dict[str, Callable[[], None]] = {"eyes": self._world.look, "workers": self._workers.act}
        self._preparations = self._prepare()

    def _prepare(self) -> Iterator[None]:
        """Study the map and hire the other managers, a piece in each of the first frames."""
        world, workers, counsel = self._world, self._workers, self.counsel
        yield
        terrain = Terrain(world)
        yield
        terrain.find_bases()
        yield
        construction = Construction(world, workers, Placement(world, terrain))
        production, plan = Production(world, construction), Plan(world, workers)
        scouting = Scouting(world, terrain, workers)
        command = Command(world, terrain, scouting)
        self._managers |= {
            "construction": construction.act,
            "production": lambda: production.act(plan.wants(counsel.stance)),
            "scouting": scouting.act,
            "army": lambda: command.act(counsel.stance),
        }

    def on_frame(self) -> None:
        self.counsel.act()
        self._guarded("eyes", self._world.note_deaths)
        if self._match.frame < TURN_FRAMES:
            self._guarded("map analysis", lambda: next(self._preparations, None))
        if self._match.frame % TURN_FRAMES == 0:
            for name, act in self._managers.items():
                self._guarded(name, act)

    def on_end(self) -> None:
        self.log.write("end", frame=self._match.frame, won=self._match.won)

    def _guarded(self, name: str, act: Callable[[], object]) -> None:
        try:
            act()
        except Exception as error:
            self.log.fault(name, self._match.frame, error)
