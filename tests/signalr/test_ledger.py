import pytest

from actionblocks_server.signalr.ledger import MAX_UNACKNOWLEDGED_BYTES, MAX_UNACKNOWLEDGED_RECORDS, Ledger
from actionblocks_server.signalr.messages import ProtocolError, Record


@pytest.fixture
def ledger():
    return Ledger()


@pytest.mark.parametrize(("number", "left", "first"), [(-1, b"abc", 1), (2, b"c", 3), (3, b"", 4), (10**30, b"", 4)])
def test_an_ack_frees_what_was_sent_up_to_its_number(ledger, number, left, first):
    for data in b"a", b"b", b"c":
        ledger.sent(Record(data))
    ledger.acknowledged(number)
    assert (b"".join(record.data for record in ledger.unacknowledged), ledger.first_unacknowledged) == (left, first)


@pytest.mark.parametrize(("count", "size"), [(1024, MAX_UNACKNOWLEDGED_BYTES // 1024), (MAX_UNACKNOWLEDGED_RECORDS, 1)])
def test_it_is_full_at_either_limit(ledger, count, size):
    for _ in range(count):
        assert not ledger.full
        ledger.sent(Record(b"." * size))
    assert ledger.full
    ledger.acknowledged(1)
    assert not ledger.full


def test_messages_that_are_sent_again_are_not_new_but_are_acknowledged_again(ledger):
    assert [ledger.received() for _ in range(3)] == [True, True, True]
    assert [ledger.take_ack(), ledger.take_ack()] == [3, None]
    ledger.rewind(2)
    assert (ledger.received(), ledger.take_ack()) == (False, 3)
    assert [ledger.received(), ledger.received(), ledger.take_ack()] == [False, True, 4]


@pytest.mark.parametrize("number", [-1, 0, 3])
def test_a_sequence_must_name_a_message_that_came_or_the_next_one(ledger, number):
    ledger.received()
    ledger.rewind(2)
    with pytest.raises(ProtocolError):
        ledger.rewind(number)
