"""The players of one lobby, who play match after match."""

import asyncio
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice

from ..dtos.payloads import LobbyState
from .address import Address
from .client import Client
from .errors import BenchError
from .load import Load
from .player import Player
from .tally import Tally


class Party:
    def __init__(self, number: int, load: Load, nodes: Sequence[Address], tally: Tally) -> None:
        # Each client goes round the nodes from a start of its own, which spreads hosts, guests and requests alike.
        starts = [(number + seat) % len(nodes) for seat in range(load.players)]
        self._clients = [Client(load, islice(cycle(nodes), start, None), tally) for start in starts]
        self._player_ids: list[str] = []
        self._load = load
        self._tally = tally
        self._playing = False
        self._idle_hosts: asyncio.Queue[Client] = asyncio.Queue()

    async def gather(self, tcp_token: str) -> None:
        code = ""
        for seat, client in enumerate(self._clients, 1):
            await client.open(tcp_token)
            name = f"Bench {seat}"
            joined = await (
                client.call("JoinLobby", code=code, name=name) if code else client.call("CreateLobby", name=name)
            )
            code = joined["lobby"]["code"]
            self._player_ids.append(joined["playerId"])

    async def play(self) -> None:
        """Goes on until it is cancelled, or the server refuses to start a match."""
        for client, player_id in zip(self._clients, self._player_ids, strict=True):
            client.on_lobby = partial(self._lobby_updated, client, player_id)
            rivals = [other for other in self._clients if other is not client]
            Player(client, player_id, rivals, self._load.keys, self._tally).start()
        host = self._clients[0]
        while True:
            try:
                await host.call("StartGame")
            except BenchError:
                if not host.why_closed:  # A dropped connection has been counted, and the run goes on.
                    raise
            host = await self._idle_hosts.get()

    async def leave(self) -> None:
        """Frees the seats at once. A long poll that merely stops would keep its seat for a while."""
        await asyncio.gather(*(client.call("LeaveLobby") for client in self._clients), return_exceptions=True)

    def close(self) -> None:
        for client in self._clients:
            client.close()

    def _lobby_updated(self, client: Client, player_id: str, lobby: LobbyState) -> None:
        if lobby["hostId"] == player_id:
            was_playing, self._playing = self._playing, lobby["phase"] == "playing"
            if was_playing and not self._playing:
                self._tally.matches_ended += 1
                self._idle_hosts.put_nowait(client)
