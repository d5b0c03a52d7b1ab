from tests.hub_client import HubClient
from tests.support import QUICK, ROOT, Process, need


def example(*arguments):
    return Process(need("node", "install Node.js 20 or later"), ROOT / "examples" / "client.js", *arguments)


async def test_the_node_client_plays_a_match_to_its_results(serve):
    server = serve(**QUICK)
    async with HubClient(server.hub) as host:
        await host.create("Patient")
        client = example(server.hub, host.code)
        await host.push("LobbyUpdated", lambda lobby: len(lobby["players"]) == 2)
        await host.invoke("StartGame")
        await host.push("LobbyUpdated", lambda lobby: lobby["lastResults"])
    assert client.wait() == 0
    assert [line.partition(":")[0] for line in client.lines[1:]] == ["1. Patient", "2. Example"]


def test_the_node_client_says_why_it_cannot_join(serve):
    client = example(serve().hub, "NOSUCH")
    assert (client.wait(), client.output) == (1, "Lobby not found.\n")
