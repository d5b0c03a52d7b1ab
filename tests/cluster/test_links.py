"""Two nodes' links on a fake clock, over a bus that can lose messages."""

import pytest

from actionblocks_server.cluster.links import Links
from tests.fake_loop import FakeLoop


class Ear:
    def __init__(self, stream=None, _details=None):
        self.stream, self.heard = stream, []

    def received(self, kind, content):
        self.heard.append(1 / content if kind == "divisor" else content)

    def ended(self, broken):
        self.heard.append("broken" if broken else "closed")

    def second_passed(self):
        pass


class Pair:
    def __init__(self):
        self.loop, self.losing, self.sent, self.far = FakeLoop(), False, 0, []
        self.nodes = {name: Links(self.loop, name, self._publish, {"ear": self._listen}) for name in "ab"}

    def _publish(self, letters):
        for node, data in letters:
            self.sent += 1
            if not self.losing:
                self.loop.call_soon(self.nodes[node].receive, data)

    def _listen(self, stream, details):
        self.far.append(Ear(stream, details))
        return self.far[-1]

    def open(self):
        near = Ear()
        near.stream = self.nodes["a"].open("b", "ear", None, near)
        self.loop.advance()
        return near, self.far[-1]

    def wait(self, seconds):
        for _ in range(seconds):
            for links in self.nodes.values():
                links.second_passed()
            self.loop.advance(1)


@pytest.fixture
def pair():
    return Pair()


def test_what_is_sent_together_crosses_as_one_message_in_order(pair):
    near, far = pair.open()
    before = pair.sent
    for number in range(3):
        near.stream.send("number", number)
    near.stream.close()
    pair.loop.advance()
    assert (far.heard, pair.sent) == ([0, 1, 2, "closed"], before + 1)


def test_a_lost_message_breaks_both_ends_and_the_next_stream_works(pair):
    near, far = pair.open()
    for number in range(3):
        pair.losing = number == 1
        near.stream.send("number", number)
        pair.loop.advance()
    assert (near.heard, far.heard) == (["broken"], [0, "broken"])
    near, far = pair.open()
    far.stream.send("number", 3)
    pair.loop.advance()
    assert near.heard == [3]


@pytest.mark.parametrize(
    ("kind", "content"), [("divisor", 0), ("number", 2**64), ("text", "\ud800"), ("set", {1})], ids=ascii
)
def test_what_cannot_be_handled_or_packed_breaks_only_its_own_stream(pair, kind, content):
    (near, far), (other_near, other_far) = pair.open(), pair.open()
    other_near.stream.send("number", 1)
    near.stream.send(kind, content)
    other_near.stream.send("number", 2)
    pair.wait(10)
    assert near.heard == far.heard == ["broken"]
    assert (other_near.heard, other_far.heard) == ([], [1, 2])


def test_silence_breaks_a_link_after_five_seconds(pair):
    near, far = pair.open()
    pair.wait(100)
    pair.losing = True
    pair.wait(5)
    assert near.heard == far.heard == []
    pair.wait(1)
    assert near.heard == far.heard == ["broken"]


def test_an_idle_link_goes_quiet(pair):
    near, _ = pair.open()
    near.stream.close()
    pair.wait(40)
    before = pair.sent
    pair.wait(5)
    assert pair.sent == before
