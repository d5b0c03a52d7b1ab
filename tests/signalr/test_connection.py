import asyncio

import pytest

from tests.signalr.codec import CLOSE, FAILED, PING, ack, call, encode, failure, handshake, result, sequence
from tests.signalr.toy import Peer, Scene

CANCELED = "Handshake was canceled."
MALFORMED = "An unexpected error occurred during connection handshake."


@pytest.fixture
def peer(protocol):
    return Peer(protocol).connect()


@pytest.mark.parametrize("version", [0, 1, 2])
def test_a_handshake_may_be_split_and_share_its_last_piece(protocol, version):
    peer, data = Peer(protocol).attach(), handshake(protocol.upper(), version)
    peer.feed(data[:9])
    peer.feed(data[9:] + encode(protocol, call("Echo", "hi", id="1")))
    assert peer.take() == [{}, result("1", "hi")]
    assert not peer.ended


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (handshake("xml"), "The protocol 'xml' is not supported."),
        (handshake("\ud83d"), "The protocol '\ud83d' is not supported."),
        (handshake("json", 3), "The server does not support version 3 of the 'json' protocol."),
        (handshake("json", "1"), MALFORMED),
        (encode("json", PING), MALFORMED),
        (b"[" * 30_000 + b"\x1e", MALFORMED),
        (b" " * 32_768, CANCELED),
        (
            handshake("messagepack"),
            "Cannot use the 'messagepack' protocol on the current transport. "
            "The transport does not support 'Binary' transfer format.",
        ),
    ],
    ids=["protocol", "half a pair", "version", "type", "none", "deep", "long", "binary"],
)
def test_a_bad_handshake_is_told_why(data, error):
    peer = Peer().attach(carries_binary=False)
    peer.feed(data + handshake())
    assert peer.take() == [{"error": error}]
    assert peer.ended and peer.transport.closed


@pytest.mark.parametrize("empty_frames", [0, 20_000])
def test_a_handshake_must_come_within_15_seconds_even_from_a_flood(empty_frames):
    peer = Peer().attach()
    for _ in range(16):
        assert not peer.ended
        for _ in range(empty_frames):
            peer.connection.inbox.feed(b"")
        peer.wait(1)
    assert peer.take() == [{"error": CANCELED}]
    assert peer.ended


def test_input_that_overtakes_the_transport_waits_for_it():
    peer = Peer(stateful=True)
    peer.connection.receive_early(handshake() + encode("json", call("Echo", "hi", id="1")))
    assert peer.attach().take() == [{}, result("1", "hi")]


def test_input_that_overtakes_the_transport_is_bounded():
    peer = Peer()
    peer.connection.receive_early(b" " * 32_768)
    assert not peer.ended
    peer.connection.receive_early(b" ")
    assert peer.ended


def test_nothing_is_pushed_before_the_handshake():
    peer = Peer().attach()
    peer.connection.push("Early")
    peer.feed(handshake())
    peer.connection.push("Greeting", "hi", 2)
    assert peer.take() == [{}, call("Greeting", "hi", 2)]


def test_calls_are_answered_in_order_and_only_if_they_have_an_id(peer):
    peer.send(call("eChO", "é😀", id="a"), call("Note", 1), call("Refuse"), call("Nope"), call("Note", 2, id=""))
    assert peer.take() == [result("a", "é😀"), result("", None)]
    assert peer.hub.notes == [1, 2]


@pytest.mark.parametrize(
    ("message", "error"),
    [
        (call("Refuse"), "An unexpected error occurred invoking 'Refuse' on the server. HubException: Not today."),
        (call("Nope"), "Failed to invoke 'Nope' due to an error on the server. HubException: Method does not exist."),
        (call("Show"), "Failed to invoke 'Show' due to an error on the server. HubException: Method does not exist."),
        (call("Note"), "Failed to invoke 'Note' due to an error on the server."),
        (call("Note", 1, 2), "Failed to invoke 'Note' due to an error on the server."),
        (call("Note", "1"), "Failed to invoke 'Note' due to an error on the server."),
        (
            call("Note", 1) | {"type": 4},
            "The client attempted to invoke the non-streaming 'Note' method with a streaming invocation.",
        ),
    ],
)
def test_a_bad_call_fails_alone_and_is_not_logged(peer, caplog, message, error):
    peer.send(message | {"invocationId": "1"})
    assert peer.take() == [failure("1", error)]
    assert not (peer.ended or peer.hub.notes or caplog.records)


def test_a_fault_in_a_method_is_logged_and_not_shown(peer, caplog):
    peer.send(call("Crash", id="1"))
    assert peer.take() == [failure("1", "An unexpected error occurred invoking 'Crash' on the server.")]
    assert "a secret" in caplog.text
    assert not peer.ended


def test_half_a_surrogate_pair_is_echoed_in_an_id():
    peer = Peer().connect()
    peer.send(call("Note", 1, id="\ud83d"))
    assert peer.take() == [result("\ud83d", None)]


def test_stray_and_unknown_messages_are_skipped(peer):
    peer.send(PING, *({"type": kind, "invocationId": "1"} for kind in (2, 3, 5, 0, 99)), ack(5), sequence(5))
    peer.feed(b"")
    peer.send(call("Echo", "hi", id="1"))
    assert peer.take() == [result("1", "hi")]


@pytest.mark.parametrize(("last", "answer"), [(CLOSE, CLOSE), ({"type": "bad"}, FAILED)])
def test_nothing_runs_after_a_close_or_a_protocol_error(peer, last, answer):
    peer.send(call("Note", 1, id="1"), last, call("Note", 2))
    peer.send(call("Note", 3))
    assert peer.take() == [result("1", None), answer]
    assert peer.hub.notes == [1]
    assert peer.ended and peer.transport.closed


def test_closing_sends_what_waits_and_tells_the_hub_later_and_once(peer):
    peer.connection.pause_writing()
    peer.connection.push("Kicked")
    peer.connection.close("Goodbye.", allow_reconnect=True)
    peer.connection.fail()
    peer.hub.show(Scene(1))
    assert not peer.hub.disconnects
    assert peer.take() == [call("Kicked"), {"type": 7, "error": "Goodbye.", "allowReconnect": True}]
    assert peer.ended


def test_calls_that_came_before_a_close_frame_all_run_however_long_that_takes(peer):
    peer.send(*(call("Note", number) for number in range(11_000)))
    peer.connection.detach(peer.transport, on_purpose=True)
    peer.wait(20)
    assert peer.hub.notes == list(range(11_000))
    assert peer.ended


def test_a_lost_transport_ends_an_ordinary_connection(peer):
    peer.lose_transport()
    assert peer.ended


@pytest.mark.parametrize(
    ("outcome", "answer"),
    [
        (lambda future: future.set_result(7), result("1", 7)),
        (
            lambda future: future.set_exception(ValueError()),
            failure("1", "An unexpected error occurred invoking 'AnswerLater' on the server."),
        ),
        (asyncio.Future.cancel, failure("1", "An unexpected error occurred invoking 'AnswerLater' on the server.")),
    ],
    ids=["result", "exception", "cancelled"],
)
async def test_the_next_call_waits_for_a_future_however_it_ends(peer, outcome, answer):
    future = peer.hub.future = asyncio.Future()
    peer.send(call("AnswerLater", id="1"), call("Echo", "next", id="2"))
    assert (peer.take(), peer.transport.reading) == ([], False)
    outcome(future)
    await asyncio.wait([future])
    assert (peer.take(), peer.transport.reading) == ([answer, result("2", "next")], True)


def test_a_ping_follows_15_seconds_without_output(peer):
    peer.wait(10)
    peer.connection.push("Noise")
    peer.wait(15)
    assert peer.take() == [call("Noise")]
    peer.wait(1)
    assert peer.take() == [PING]


def test_a_client_that_never_pings_is_never_timed_out():
    peer = Peer().connect(needs_pings=False)
    peer.wait(600)
    assert not (peer.ended or peer.take())


def test_a_client_that_has_pinged_is_closed_30_seconds_after_its_last_message(peer):
    peer.send(PING)
    peer.wait(30)
    peer.send(call("Note", 1))
    peer.wait(30)
    assert not peer.ended
    peer.wait(1)
    assert peer.take()[-1] == FAILED
    assert peer.ended


def test_a_client_that_stops_reading_is_closed_after_30_seconds_even_if_it_goes_on_sending(peer):
    peer.connection.pause_writing()
    for _ in range(31):
        assert not peer.ended
        peer.send(call("Echo", "hi", id="1"))
        peer.wait(1)
    assert peer.take() == [FAILED]
    assert peer.ended
