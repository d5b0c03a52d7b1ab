"""The books of stateful reconnect: both sides number messages by position, and resend what was not acknowledged."""

from collections import deque

from .messages import ProtocolError, Record

# Clients acknowledge once a second. This is several seconds of a full match, so it never limits a healthy one.
MAX_UNACKNOWLEDGED_BYTES = 2 * 1024 * 1024
MAX_UNACKNOWLEDGED_RECORDS = 10_000  # A tiny record takes many times its length in memory.


class Ledger:
    def __init__(self) -> None:
        self.unacknowledged: deque[Record] = deque()
        self.first_unacknowledged = 1
        self._unacknowledged_bytes = 0
        self._next_incoming = 1
        self._last_read = 0
        self._owes_ack = False

    @property
    def full(self) -> bool:
        return (
            self._unacknowledged_bytes >= MAX_UNACKNOWLEDGED_BYTES
            or len(self.unacknowledged) >= MAX_UNACKNOWLEDGED_RECORDS
        )

    def sent(self, record: Record) -> None:
        self.unacknowledged.append(record)
        self._unacknowledged_bytes += len(record.data)

    def acknowledged(self, number: int) -> None:
        while self.unacknowledged and self.first_unacknowledged <= number:
            self._unacknowledged_bytes -= len(self.unacknowledged.popleft().data)
            self.first_unacknowledged += 1

    def received(self) -> bool:
        """Counts an incoming message, and says whether it is new."""
        number = self._next_incoming
        self._next_incoming += 1
        self._owes_ack = True
        if number <= self._last_read:
            return False
        self._last_read = number
        return True

    def rewind(self, number: int) -> None:
        """The client is about to resend from `number` on."""
        if not 1 <= number <= self._last_read + 1:
            raise ProtocolError("The sequence id skips messages.")
        self._next_incoming = number

    def take_ack(self) -> int | None:
        """The number to acknowledge, if anything came since the last time."""
        owed, self._owes_ack = self._owes_ack, False
        return self._last_read if owed else None
