"""The figures of a run, and their table."""

from dataclasses import dataclass

from .load import Load

_BUSY_CPU_PERCENT = 85
_LATE_KEY_MS = 25  # Above the 16 ms by which Windows' timers can be late anyway.


@dataclass(frozen=True)
class Report:
    """None stands for what was not measured. Times are in ms, and CPU in percent of one core."""

    load: Load
    server_cpu: float | None
    server_mib: float | None
    own_move_p50: float | None
    own_move_p99: float | None
    rival_move_p50: float | None
    rival_move_p99: float | None
    snapshot_gap_p99: float | None
    snapshots_per_second: float  # This and the next two are per client.
    kib_per_second: float
    keys_per_second: float
    matches_ended: int
    dropped: int
    generator_cpu: float
    key_delay_p99: float | None

    @property
    def generator_is_bottleneck(self) -> bool:
        return self.generator_cpu > _BUSY_CPU_PERCENT or (self.key_delay_p99 or 0) > _LATE_KEY_MS

    def warnings(self) -> list[str]:
        warnings = []
        if self.generator_is_bottleneck:
            warnings.append(
                "The generator could not keep up, so these times are partly its own. "
                "Give it a free core, or split the lobbies over several runs at once."
            )
        if self.own_move_p50 is None:
            warnings.append("No move was timed. Raise --warmup or --seconds: a match starts with a countdown.")
        return warnings

    def table(self) -> str:
        load = self.load
        ways = [load.transport, load.protocol, *["deltas"] * load.deltas, *["stateful"] * load.stateful]
        title = f"{load.lobbies} x {load.players} players, {load.keys:g} keys/s, {', '.join(ways)}, {load.seconds:g} s"
        rows = [
            ("Server CPU", _figures(1, self.server_cpu), "% of a core"),
            ("Server memory", _figures(0, self.server_mib), "MiB"),
            ("Own move, p50 / p99", _figures(2, self.own_move_p50, self.own_move_p99), "ms"),
            ("Rival's move, p50 / p99", _figures(2, self.rival_move_p50, self.rival_move_p99), "ms"),
            ("Snapshot gap, p99", _figures(1, self.snapshot_gap_p99), "ms"),
            ("Snapshots per client", _figures(1, self.snapshots_per_second), "/s"),
            ("Data per client", _figures(1, self.kib_per_second), "KiB/s"),
            ("Keys per client", _figures(1, self.keys_per_second), "/s"),
            ("Matches ended", str(self.matches_ended), ""),
            ("Dropped connections", str(self.dropped), ""),
            ("Generator CPU", _figures(1, self.generator_cpu), "% of a core"),
        ]
        return "\n".join([title, "", *(f"{name:<24}{value:>18} {unit}".rstrip() for name, value, unit in rows)])


def _figures(decimals: int, *values: float | None) -> str:
    return " / ".join("-" if value is None else f"{value:.{decimals}f}" for value in values)
