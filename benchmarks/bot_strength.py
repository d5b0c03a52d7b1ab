"""How well the computer players play, in seeded matches with no server."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from random import Random
from statistics import mean, median

from actionblocks_server.bots import BotPlayer
from actionblocks_server.dtos.arguments import BotLevel
from actionblocks_server.dtos.views import MatchView
from actionblocks_server.engine import SECOND, GameSettings, InputAction, Match

EASY, NORMAL, HARD = BotLevel
GOAL_LINES = 150


class Table:
    """A match among bots, on its own clock. Each is shown what its seat would be sent."""

    def __init__(self, levels: Sequence[BotLevel], seed: int, settings: GameSettings | None = None) -> None:
        entrants = {str(seat): level for seat, level in enumerate(levels)}
        self.match = Match(settings or GameSettings(countdown_seconds=0), seed, entrants)
        self._bots = [BotPlayer(level, id, Random(f"{seed} bot {id}")) for id, level in entrants.items()]

    @property
    def seconds(self) -> float:
        return self.match.now / SECOND

    def actions(self) -> Iterator[InputAction]:
        """Plays the match, and stops after each action until the next is asked for."""
        match, view = self.match, MatchView(self.match)
        due = dict.fromkeys(range(len(self._bots)), 0)
        while match.phase != "finished":
            seat = min(due, key=due.__getitem__)
            player = match.players[seat]
            match.advance(due[seat] - match.now)
            step = self._bots[seat].step(view.snapshot().seen_by(player.id).state)
            due[seat] += round(step.wait * SECOND)
            if step.target_id:
                match.select_target(player, step.target_id)
            if step.action:
                match.input(player, step.action)
                yield step.action
            if not player.alive:
                del due[seat]

    def play(self, until_lines: int = sys.maxsize) -> list[InputAction]:
        """To the end, or until the first seat has cleared so many lines."""
        actions = []
        for action in self.actions():
            actions.append(action)
            if self.match.players[0].lines >= until_lines:
                break
        return actions


def duels(stronger: BotLevel, weaker: BotLevel, seeds: range) -> bool:
    wins, seconds = 0, []
    for seed in seeds:
        table = Table([stronger, weaker] if seed % 2 else [weaker, stronger], seed)
        table.play()
        wins += table.match.winner is not None and table.match.winner.name == stronger
        seconds.append(table.seconds)
    print(f"{stronger} beats {weaker} in {wins} of {len(seeds)}; the median match takes {median(seconds):.0f} s")
    return wins >= 0.8 * len(seeds)


def alone(level: BotLevel, seeds: range) -> bool:
    lines, piece_rates, key_rates = [], [], []
    for seed in seeds:
        table = Table([level], seed)
        actions = table.play(until_lines=GOAL_LINES)
        lines.append(table.match.players[0].lines)
        piece_rates.append(actions.count(InputAction.HARD_DROP) / table.seconds)
        key_rates.append(len(actions) / table.seconds)
    reached = sum(count >= GOAL_LINES for count in lines)
    print(
        f"{level} alone clears {GOAL_LINES} lines in {reached} of {len(seeds)} (median {median(lines):.0f}),"
        f" at {mean(piece_rates):.1f} pieces and {mean(key_rates):.1f} keys a second"
    )
    return level != HARD or reached >= 0.9 * len(seeds)


def crowd(level: BotLevel, seeds: range) -> None:
    seconds = []
    for seed in seeds:
        table = Table([level] * 7, seed)
        table.play()
        seconds.append(table.seconds)
    print(f"Seven {level} bots take {min(seconds):.0f} to {max(seconds):.0f} s in {len(seeds)} matches")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=10_000, help="the bots were tuned on seeds below 1000")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.matches)
    goals = [duels(NORMAL, EASY, seeds), duels(HARD, NORMAL, seeds), *(alone(level, seeds) for level in BotLevel)]
    for level in BotLevel:
        crowd(level, seeds[::20])
    if not all(goals):
        sys.exit("A goal was missed.")


if __name__ == "__main__":
    main()
