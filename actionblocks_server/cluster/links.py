"""Conversations between two nodes that deliver everything in order, or else tell both ends that they broke.

A `Link` numbers what it sends and beats once a second, so it notices a lost message and a silent peer. It carries
many `Stream`s, one for each remote member or relayed request.
"""

import logging
from asyncio import AbstractEventLoop
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, Protocol

import msgpack

from ..dtos.snapshot import Snapshot
from .bus import SILENCE_SECONDS, Letter
from .snapshots import SnapshotCodec

log = logging.getLogger(__name__)

_IDLE_SECONDS = 30
_UNPACKABLE = (TypeError, ValueError, OverflowError)
_RESET = -1  # In place of a batch's number: the sender has given the link up.
OPEN, CLOSE, BREAK, BEAT, SNAPSHOT = "open", "close", "break", "beat", "snapshot"

Entry = tuple[list[int], str, Any]  # The streams that it is for, its kind and its content.


class Listener(Protocol):
    def received(self, kind: str, content: Any) -> None: ...

    def ended(self, broken: bool) -> None:
        """The other end closed the stream, or else it broke: alone, or with its link."""

    def second_passed(self) -> None: ...


Service = Callable[["Stream", Any], Listener]


class Stream:
    def __init__(self, link: "Link", number: int) -> None:
        self._link = link
        self._number = number

    def send(self, kind: str, content: object = None) -> None:
        if self._number in self._link.listeners:
            self._link.send(self._number, kind, content)

    def send_snapshot(self, snapshot: Snapshot) -> None:
        self._link.send_snapshot(self._number, snapshot)

    def close(self) -> None:
        self.send(CLOSE)
        self._link.listeners.pop(self._number, None)


class Link:
    """Only the node that made a link opens streams on it."""

    def __init__(self, links: "Links", link_id: str, peer: str) -> None:
        self.id = link_id
        self.peer = peer
        self.listeners: dict[int, Listener] = {}
        self.idle_seconds = 0
        self._links = links
        self._stream_numbers = count(1)
        self._batch: list[Entry] = []
        self._last_snapshot: Snapshot | None = None  # If that is what the batch ends with.
        self._batches_sent = self._batches_received = 0
        self._silent_seconds = 0
        self._outgoing, self._incoming = SnapshotCodec(), SnapshotCodec()

    def open(self, service: str, content: object, listener: Listener) -> Stream:
        number = next(self._stream_numbers)
        self.listeners[number] = listener
        self.send(number, OPEN, (service, content))
        return Stream(self, number)

    def send(self, stream: int, kind: str, content: object) -> None:
        if not self._batch:
            self._links.flush_soon(self)
        self._batch.append(([stream], kind, content))
        self._last_snapshot = None

    def send_snapshot(self, stream: int, snapshot: Snapshot) -> None:
        if snapshot is self._last_snapshot:
            self._batch[-1][0].append(stream)
        else:
            self.send(stream, SNAPSHOT, self._outgoing.pack(snapshot))
            self._last_snapshot = snapshot

    def take_batch(self) -> Letter:
        batch, self._batch, self._last_snapshot = self._batch, [], None
        number, self._batches_sent = self._batches_sent, self._batches_sent + 1
        try:
            return self._links.letter(self.peer, self.id, number, batch)
        except _UNPACKABLE:
            return self._links.letter(self.peer, self.id, number, [self._packable(entry) for entry in batch])

    def receive(self, number: int, batch: list[Any]) -> None:
        if number != self._batches_received:
            self._links.drop(self, "the other node closed it" if number == _RESET else "a message was lost")
            return
        self._batches_received += 1
        self._silent_seconds = 0
        for streams, kind, content in batch:
            if kind == SNAPSHOT:
                content = self._incoming.unpack(content)
            elif kind == BEAT:
                self._incoming.forget()
            for stream in streams:
                try:
                    self._deliver(stream, kind, content)
                except Exception:  # One client's trouble must not reach the others on this link.
                    log.exception("a message from node %s could not be handled", self.peer)
                    self.send(stream, BREAK, None)
                    self._deliver(stream, BREAK, None)

    def second_passed(self) -> None:
        self._silent_seconds += 1
        self.idle_seconds = 0 if self.listeners else self.idle_seconds + 1
        if self._silent_seconds > SILENCE_SECONDS:
            self._links.drop(self, "the other node is silent")
            return
        self._outgoing.forget()  # Which frees the matches that have ended.
        self.send(0, BEAT, None)
        for listener in list(self.listeners.values()):
            listener.second_passed()

    def _packable(self, entry: Entry) -> Entry:
        """`entry`, or the end of its streams if it cannot be sent."""
        streams, _, content = entry
        try:
            msgpack.packb(content)
        except _UNPACKABLE:
            log.exception("a message to node %s could not be packed", self.peer)
            for stream in streams:
                self._links.loop.call_soon(self._deliver, stream, BREAK, None)
            return streams, BREAK, None
        return entry

    def _deliver(self, stream: int, kind: str, content: Any) -> None:
        if kind == OPEN:
            service, details = content
            self.listeners[stream] = self._links.services[service](Stream(self, stream), details)
        elif listener := self.listeners.get(stream):
            if kind in (CLOSE, BREAK):
                del self.listeners[stream]
                listener.ended(broken=kind == BREAK)
            else:
                listener.received(kind, content)


class Links:
    """All the links of this node."""

    def __init__(
        self,
        loop: AbstractEventLoop,
        node: str,
        publish: Callable[[list[Letter]], None],
        services: Mapping[str, Service],
    ) -> None:
        self.loop = loop
        self.services = services
        self._node = node
        self._publish = publish
        self._links: dict[str, Link] = {}
        self._ours: dict[str, Link] = {}  # By peer.
        self._with_batches: list[Link] = []
        self._link_numbers = count(1)
        self._packer = msgpack.Packer()

    def open(self, peer: str, service: str, content: object, listener: Listener) -> Stream:
        if peer not in self._ours:
            link = self._ours[peer] = Link(self, f"{self._node}.{next(self._link_numbers)}", peer)
            self._links[link.id] = link
        return self._ours[peer].open(service, content, listener)

    def letter(self, peer: str, link_id: str, number: int, batch: object) -> Letter:
        return peer, self._packer.pack((self._node, link_id, number, batch))

    def flush_soon(self, link: Link) -> None:
        """So a whole tick, of all lobbies, is one message for each node, and all those are one write."""
        if not self._with_batches:
            self.loop.call_soon(self._flush)
        self._with_batches.append(link)

    def receive(self, data: bytes) -> None:
        peer, link_id, number, batch = msgpack.unpackb(data)
        link = self._links.get(link_id)
        if link is None and number == 0 and link_id.startswith(peer):
            link = self._links[link_id] = Link(self, link_id, peer)
        if link is None:
            if number != _RESET:
                self._publish([self.letter(peer, link_id, _RESET, ())])
            return
        try:
            link.receive(number, batch)
        except Exception:  # Perhaps a node of another release. It must not take our other links with it.
            log.exception("a message from node %s could not be handled", peer)
            self.drop(link, "of that fault")

    def second_passed(self) -> None:
        for link in list(self._links.values()):
            if link.idle_seconds > _IDLE_SECONDS and link is self._ours.get(link.peer) and not link.listeners:
                self.drop(link, "it is idle")
            else:
                link.second_passed()

    def drop(self, link: Link, reason: str) -> None:
        if self._links.pop(link.id, None) is None:
            return
        if self._ours.get(link.peer) is link:
            del self._ours[link.peer]
        self._flush()
        self._publish([self.letter(link.peer, link.id, _RESET, ())])
        listeners, link.listeners = link.listeners, {}
        if listeners:
            log.warning("the link with node %s ended, because %s", link.peer, reason)
        for listener in listeners.values():
            listener.ended(broken=True)

    def drop_all(self, reason: str) -> None:
        for link in list(self._links.values()):
            self.drop(link, reason)

    def _flush(self) -> None:
        links, self._with_batches = self._with_batches, []
        self._publish([link.take_batch() for link in links])
