"""One client's bulk must wait at its source: Valkey cuts off a node for which too much waits, and all its players."""

import asyncio
import json
import signal
from contextlib import asynccontextmanager, contextmanager

import httpx

from tests.cluster.test_play import HANDSHAKE, invocation, records
from tests.deploy.clients import PLAIN_HTTP, negotiate

LONG = "x" * 30_000
LITTLE_BYTES = 100_000


@asynccontextmanager
async def polling(home, other):
    """A client, and the URLs of its connection at the node where it lives and at the other."""
    async with httpx.AsyncClient(**PLAIN_HTTP) as http:
        direct = await negotiate(http, home.hub)
        await http.get(direct)
        await http.post(direct, content=HANDSHAKE)
        await http.get(direct)
        yield http, direct, direct.replace(home.hub, other.hub)


@contextmanager
def sizes_of_messages(valkey):
    """A list that afterwards holds the size of each message that crossed meanwhile."""
    sizes = []
    with valkey.client() as client, client.pubsub() as spy:
        spy.psubscribe("*")
        spy.get_message(timeout=None)
        yield sizes
        spy.punsubscribe()
        sizes += [len(message["data"]) for message in spy.listen() if message["type"] == "pmessage"]


async def check_that_little_piles_up(valkey, node, *floods):
    """Freezes `node` for the first second of the floods, and returns their results."""
    node.process.send_signal(signal.SIGSTOP)
    with sizes_of_messages(valkey) as sizes:
        results = asyncio.gather(*floods)
        await asyncio.wait([results], timeout=1)
    node.process.send_signal(signal.SIGCONT)
    await results
    assert 0 < sum(sizes) < LITTLE_BYTES
    return results.result()


async def test_large_posts(node, valkey):
    home, other = node(), node()
    async with polling(home, other) as (http, _, relayed):
        padded = {"content": invocation("SelectTarget", LONG) * 7, "headers": {"Accept": LONG}}
        posts = [http.post(f"{relayed}&padding={LONG}", **padded) for _ in range(12)]
        assert {answer.status_code for answer in await check_that_little_piles_up(valkey, home, *posts)} == {200}
        assert len(records((await http.get(relayed)).text)) == 7 * 12


async def test_long_calls(node, valkey, connect):
    owner, other = node(), node()
    host, guest = await connect(owner), await connect(other)
    await host.create()
    await guest.join(host.code)

    async def flood():
        for _ in range(100):
            await guest.send("SelectTarget", LONG)
        await guest.invoke("HoldSeat")

    await check_that_little_piles_up(valkey, owner, flood())


async def test_a_large_poll(node, valkey):
    async with polling(node(), node()) as (http, direct, relayed):
        call = json.dumps({"type": 1, "invocationId": LONG, "target": "LeaveLobby", "arguments": []}) + "\x1e"
        await http.post(direct, content=call * 32)
        with sizes_of_messages(valkey) as sizes:
            assert [record["invocationId"] for record in records((await http.get(relayed)).text)] == [LONG] * 32
        assert max(sizes) < LITTLE_BYTES
