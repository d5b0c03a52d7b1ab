import pytest
from hypothesis import given
from hypothesis import strategies as st

from actionblocks_server.signalr import Record
from actionblocks_server.signalr.outbox import MAX_UNSENT_BYTES, MAX_UNSENT_RECORDS, Outbox, Traffic
from tests.signalr.toy import Scene


class SceneRecord(Record):
    scene = None


class Reader:
    def __init__(self):
        self.got = []
        self.rendered = []
        self.gave_up = 0
        self.room = float("inf")
        self.traffic = Traffic()
        self.outbox = Outbox(self._write, self._give_up, self.traffic)

    def _write(self, record):
        self.got.append(getattr(record, "scene", record.data))
        self.room -= 1
        if self.room <= 0:
            self.outbox.pause()

    def _give_up(self):
        self.gave_up += 1

    def render(self, scene):
        self.rendered.append(scene.number)
        record = SceneRecord(b"." * scene.padding)
        record.scene = scene
        return record

    def show(self, *arguments, **options):
        self.outbox.put_state(Scene(*arguments, **options), self.render)

    def take(self, room):
        self.room = room
        self.outbox.resume()


@pytest.fixture
def reader():
    return Reader()


def test_a_client_that_keeps_up_gets_everything_at_once(reader):
    reader.outbox.resume()
    reader.show(1, padding=10)
    reader.outbox.put(Record(b"note"))
    reader.show(2, padding=10)
    reader.outbox.put_state(Scene(3), lambda _: None)
    assert reader.got == [Scene(1, padding=10), b"note", Scene(2, padding=10)]
    assert reader.traffic == Traffic(bytes_sent=24, states_replaced=0)


def test_a_newer_state_replaces_the_unsent_one_and_inherits_its_events(reader):
    reader.show(1, ("a",))
    reader.outbox.put(Record(b"between"))
    reader.show(2)
    reader.show(3, ("b",))
    reader.outbox.put(Record(b"after"))
    reader.outbox.resume()
    assert reader.got == [b"between", Scene(3, ("a", "b")), b"after"]
    assert (reader.rendered, reader.traffic.states_replaced) == ([3], 2)


def test_states_that_cannot_be_merged_keep_their_places(reader):
    reader.show(1, act=1)
    reader.outbox.put(Record(b"interval"))
    reader.show(2, act=2)
    reader.outbox.put_state(Scene(3, act=2), lambda _: Record(b"in another form"))
    reader.outbox.resume()
    assert reader.got == [Scene(1, act=1), b"interval", Scene(2, act=2), b"in another form"]


@given(st.lists(st.sampled_from(["record", "state", "new act"]) | st.integers(1, 3)))
def test_however_a_client_reads_it_gets_each_record_and_event_once_and_in_order(steps):
    reader, act, records, events = Reader(), 0, [], []
    for number, step in enumerate(steps):
        if step == "record":
            records.append(b"%d" % number)
            reader.outbox.put(Record(records[-1]))
        elif isinstance(step, int):
            reader.take(step)
        else:
            act += step == "new act"
            events.append(number)
            reader.show(number, (number,), act)
    reader.room = 0
    reader.outbox.flush()

    scenes = [each for each in reader.got if isinstance(each, Scene)]
    assert [each for each in reader.got if isinstance(each, bytes)] == records
    assert [event for scene in scenes for event in scene.events] == events
    assert reader.rendered == [scene.number for scene in scenes]
    order = [each.number if isinstance(each, Scene) else int(each) for each in reader.got]
    assert order == sorted(order)


@pytest.mark.parametrize(("count", "size"), [(1024, MAX_UNSENT_BYTES // 1024), (MAX_UNSENT_RECORDS, 1)])
def test_it_gives_up_once_past_a_limit_and_sends_nothing_after_the_gap(reader, count, size):
    for _ in range(count):
        reader.outbox.put(Record(b"." * size))
    assert not reader.gave_up
    for _ in range(2 * count):
        reader.outbox.put(Record(b"." * size))
    reader.show(1)
    reader.outbox.resume()
    reader.outbox.put(Record(b"late"))
    reader.outbox.flush()
    assert (reader.gave_up, reader.got) == (1, [])


def test_only_states_that_cannot_be_replaced_count_against_the_limit(reader):
    for number in range(1000):
        reader.show(number, padding=8000)
    assert not reader.gave_up
    for number in range(1000):
        reader.show(number, act=number, padding=8000)
    assert reader.gave_up == 1


def test_it_gives_up_after_30_seconds_with_no_progress(reader):
    for _ in range(5):
        reader.outbox.put(Record(b"note"))
    for _ in range(3):
        reader.take(1)
        for _ in range(30):
            reader.outbox.second_passed()
    assert not reader.gave_up
    reader.outbox.second_passed()
    reader.outbox.second_passed()
    assert reader.gave_up == 1
