"""Stateful reconnect, on a fake clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actionblocks_server.signalr.ledger import MAX_UNACKNOWLEDGED_BYTES
from tests.signalr.codec import CLOSE, FAILED, PING, ack, call, encode, result, sequence
from tests.signalr.toy import Peer, Scene

SNAPSHOT_BYTES = 8000
SNAPSHOTS_PER_SECOND = 60


@pytest.fixture
def peer(protocol):
    return Peer(protocol, stateful=True).connect()


def play(peer, seconds, first=0):
    """A full match at its highest rate, with one event in each snapshot."""
    for number in range(first, first + seconds * SNAPSHOTS_PER_SECOND):
        peer.hub.show(Scene(number, (number,), padding=SNAPSHOT_BYTES))
        if (number + 1) % SNAPSHOTS_PER_SECOND == 0:
            peer.wait(1)


def scenes(messages):
    return [message["arguments"] for message in messages if message.get("target") == "Scene"]


def events(messages):
    return [event for _, events, _ in scenes(messages) for event in events]


@pytest.mark.parametrize(("asked", "version", "resumable"), [(False, 2, True), (True, 1, True), (True, 2, False)])
def test_it_takes_a_request_version_2_and_a_websocket(asked, version, resumable):
    peer = Peer(stateful=asked).connect(version, resumable=resumable)
    peer.send(call("Note", 1))
    peer.wait(2)
    peer.lose_transport()
    assert peer.take() == []
    assert peer.ended


def test_messages_of_types_1_to_5_are_acknowledged_once_a_second(peer):
    peer.send(call("Note", 1), PING, {"type": 2}, ack(0), {"type": 3}, {"type": 99}, {"type": 5})
    peer.wait(3)
    assert peer.take() == [ack(4)]


def test_a_resumed_socket_gets_a_sequence_then_what_was_not_acknowledged_then_what_is_new(peer):
    peer.send(call("Echo", "a", id="1"), call("Echo", "b", id="2"), ack(1))
    peer.wait(20)
    peer.lose_transport()
    peer.connection.push("Meanwhile")
    assert peer.attach().take() == [sequence(2), result("2", "b"), call("Meanwhile")]
    peer.send(ack(3))
    peer.lose_transport()
    assert peer.attach().take() == [sequence(4)]


def test_calls_that_are_sent_again_run_once_even_if_one_was_cut_short(peer):
    notes = [call("Note", number) for number in (1, 2, 3)]
    peer.feed(encode(peer.protocol, *notes)[:-4])
    peer.lose_transport()
    peer.attach().send(sequence(1), *notes)
    assert peer.hub.notes == [1, 2, 3]


def test_a_sequence_that_skips_messages_is_a_protocol_error(peer):
    peer.send(call("Note", 1), sequence(3))
    assert peer.take() == [FAILED]


@pytest.mark.parametrize("gap", [0, 1, 7, 15])
def test_a_match_can_be_resumed_at_any_time_in_the_grace_period(peer, gap):
    play(peer, 1)
    peer.lose_transport()
    play(peer, gap, first=SNAPSHOTS_PER_SECOND)
    messages = peer.attach().take()
    assert messages[0] == sequence(1)
    assert events(messages) == list(range((1 + gap) * SNAPSHOTS_PER_SECOND))
    assert len(scenes(messages)) <= SNAPSHOTS_PER_SECOND + 1


def test_each_loss_has_a_grace_period_of_its_own(peer):
    for _ in range(3):
        peer.lose_transport()
        peer.wait(15)
        peer.attach()
    peer.lose_transport()
    peer.wait(15)
    assert not peer.ended
    peer.wait(1)
    assert peer.ended


def test_a_client_whose_acks_lag_by_two_seconds_gets_every_snapshot(peer):
    for second in range(10):
        play(peer, 1, first=second * SNAPSHOTS_PER_SECOND)
        assert len(scenes(peer.take())) == SNAPSHOTS_PER_SECOND
        peer.send(ack((second - 1) * SNAPSHOTS_PER_SECOND))


def test_without_acks_the_buffer_is_bounded_and_an_ack_brings_the_present(peer):
    play(peer, 20)
    assert sum(len(record.data) for record in peer.transport.records) < MAX_UNACKNOWLEDGED_BYTES + 2 * SNAPSHOT_BYTES
    earlier = peer.take()
    peer.send(ack(len(scenes(earlier))))
    later = peer.take()
    assert len(scenes(later)) == 1
    assert events(earlier + later) == list(range(20 * SNAPSHOTS_PER_SECOND))


def test_a_client_that_never_acknowledges_is_closed(peer):
    play(peer, 36)
    assert peer.take()[-1] == FAILED
    assert peer.ended


def test_what_is_sent_again_waits_for_room_and_is_never_skipped(peer):
    for number in range(5):
        peer.connection.push("Number", number)
    peer.lose_transport()
    assert peer.attach(room=2).take() == [sequence(1), call("Number", 0)]
    peer.connection.push("Number", 5)
    peer.send(ack(5))
    assert peer.take() == []
    peer.connection.close()
    assert peer.take() == [*(call("Number", number) for number in range(1, 6)), CLOSE]


def test_a_new_socket_takes_over_from_one_that_is_still_open(peer):
    old = peer.transport
    peer.attach()
    peer.connection.detach(old, on_purpose=True)
    peer.send(sequence(1), call("Echo", "hi", id="1"))
    assert (old.closed, old.records) == (True, [])
    assert peer.take() == [sequence(1), result("1", "hi")]


def test_a_close_frame_ends_the_connection_at_once(peer):
    peer.connection.detach(peer.transport, on_purpose=True)
    assert peer.ended


@given(st.lists(st.tuples(st.sampled_from(["push", "read", "ack", "cut"]), st.integers(1, 4)), max_size=40))
def test_whenever_the_socket_is_cut_each_push_arrives_once_and_in_order(steps):
    peer = Peer(stateful=True).connect()
    pushed, arrived, in_flight, position = 0, [], [], 1
    for step, amount in [*steps, ("read", 1000)]:
        if step == "push":
            for _ in range(amount):
                peer.connection.push("Number", pushed := pushed + 1)
        elif step == "ack":
            peer.send(ack(len(arrived)))
        elif step == "cut":
            peer.lose_transport()
            peer.attach(room=amount + 1)
            in_flight = []
        else:
            peer.transport.room = amount
            peer.connection.resume_writing()
            in_flight += peer.take()
            for message in in_flight[:amount]:
                if message["type"] == 9:
                    position = message["sequenceId"]
                    continue
                if position > len(arrived):
                    arrived += message["arguments"]
                position += 1
            del in_flight[:amount]
    assert arrived == list(range(1, pushed + 1))
