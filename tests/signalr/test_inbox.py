import pytest

from actionblocks_server.signalr.inbox import BURST, MESSAGES_PER_SECOND, Inbox
from actionblocks_server.signalr.protocols.base import cut_at
from tests.fake_loop import FakeLoop


class Lines:
    def __init__(self):
        self.loop = FakeLoop()
        self.inbox = Inbox(self.loop, self)
        self.read = []
        self.reading = True

    def read_record(self, buffer):
        line = cut_at(b"\n", buffer)
        if line is not None:
            self.read.append(line)
        if line == b"hold":
            self.inbox.hold()
        return line

    def pause_reading(self):
        self.reading = False

    def resume_reading(self):
        self.reading = True

    def flood(self, piece, pieces_per_read, seconds):
        """Feeds for as long as the inbox lets it, like a socket. Returns the number of pieces."""
        fed = 0
        for _ in range(seconds * 1000):
            while self.reading:
                for _ in range(pieces_per_read):
                    self.inbox.feed(piece)
                fed += pieces_per_read
            self.loop.advance(0.001)
        return fed


@pytest.fixture
def lines():
    return Lines()


def test_a_record_is_read_at_once_and_without_a_timer(lines):
    lines.inbox.feed(b"one\ntw")
    assert lines.read == [b"one"]
    lines.inbox.feed(b"o\n")
    assert (lines.read, lines.reading, lines.loop.pending) == ([b"one", b"two"], True, 0)


def test_a_burst_is_read_in_turns_and_the_rest_at_the_steady_rate(lines):
    sent = [b"%d" % number for number in range(BURST + 2 * MESSAGES_PER_SECOND)]
    lines.inbox.feed(b"\n".join(sent) + b"\n")
    assert 0 < len(lines.read) < 100
    lines.loop.advance()
    assert (len(lines.read), lines.reading) == (BURST, False)
    lines.loop.advance(1.01)
    assert len(lines.read) == pytest.approx(BURST + MESSAGES_PER_SECOND, abs=25)
    lines.loop.advance(1.1)
    assert (lines.read, lines.reading) == (sent, True)


def test_quiet_time_earns_no_more_than_one_burst(lines):
    lines.loop.advance(3600)
    lines.inbox.feed(b"\n" * 2 * BURST)
    lines.loop.advance()
    assert len(lines.read) == BURST


@pytest.mark.parametrize("pieces_per_read", [1, 40, 300])
@pytest.mark.parametrize("piece", [b"record\n", b"", b"."], ids=["records", "empty", "scraps"])
def test_each_piece_of_a_flood_costs_about_one_message(lines, piece, pieces_per_read):
    fed = lines.flood(piece, pieces_per_read, seconds=10)
    assert fed == pytest.approx(BURST + 10 * MESSAGES_PER_SECOND, rel=0.1)


def test_a_long_record_counts_as_several(lines):
    assert lines.flood(b"." * 32_000 + b"\n", 1, seconds=2) < (BURST + 2 * MESSAGES_PER_SECOND) / 10


def test_a_hold_keeps_back_later_records_and_the_end_of_the_stream(lines):
    lines.inbox.feed(b"hold\nnext\n")
    lines.inbox.finish(lambda: lines.read.append("end"))
    lines.loop.advance(60)
    assert (lines.read, lines.reading) == ([b"hold"], False)
    lines.inbox.release()
    assert lines.read == [b"hold", b"next", "end"]


def test_clear_forgets_a_record_that_was_cut_short(lines):
    lines.inbox.feed(b"cut sh")
    lines.inbox.clear()
    lines.inbox.feed(b"whole\n")
    assert lines.read == [b"whole"]
