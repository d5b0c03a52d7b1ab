import pytest

from tests.tcp.helpers import catch_up, event_names, events, player, updates

streaming_or_not = pytest.mark.parametrize("stream", [True, False])


async def test_the_lobby_is_pushed_when_it_changes(node):
    (host,) = await node.lobby(1)
    guest = await node.greet()
    lobby = await guest.join(host.code)
    assert await host.news() == [
        {"type": "update", "domain": "lobby", "request_id": 0, "player_id": host.id, "payload": {"lobby": lobby}}
    ]
    assert await guest.news() == []


async def test_the_match_is_pushed_when_it_changes_and_only_then(node):
    host, guest = await node.match(2)
    node.clock.advance(0.5)
    assert await guest.news() == []
    moved = await host.do("Input", action="MoveLeft")
    node.tick()
    for peer in (host, guest):
        (push,) = await peer.news()
        assert (push["type"], push["domain"], push["player_id"]) == ("update", "match", peer.id)
        assert player(push["payload"]["match"], host.id) == moved
    node.clock.advance(0.5)
    assert updates(await guest.news(), "match") == [await guest.query("match")]


@streaming_or_not
async def test_a_match_from_start_to_end(node, stream):
    host, guest = await node.lobby(2, stream=stream)
    await host.do("StartGame")
    started = await host.query("lobby")
    node.game_of(host.id).inventory.append("nuke")
    await host.do("Input", action="UseItem")
    while (await guest.do("Input", action="HardDrop"))["alive"]:
        pass
    node.clock.advance(4.1)
    ended = await host.query("lobby")
    assert (started["phase"], ended["phase"], ended["lastResults"][0]["id"]) == ("playing", "waiting", host.id)
    blank = dict.fromkeys(["playerId", "place", "targetId", "itemId", "itemName"])
    for peer in (host, guest):
        news = await peer.news()
        assert events(news) == [
            ("matchStarted", started),
            ("itemUsed", blank | {"type": "itemUsed", "targetId": host.id, "itemId": "nuke", "itemName": "Wipe Out"}),
            ("eliminated", blank | {"type": "eliminated", "playerId": guest.id, "place": 2}),
            ("matchEnded", ended),
        ]
        assert bool(updates(news, "lobby")) == bool(updates(news, "match")) == stream
        assert await peer.query("match") is None


async def test_a_late_joiner_watches_and_hears_of_the_end(node):
    host, guest = await node.match(2)
    await host.do("SetGameSpeed", speed=0)
    late = await node.greet()
    assert (await late.join(host.code))["phase"] == "playing"
    node.tick()
    assert updates(await late.news(), "match") == [await host.query("match")]
    assert await late.refused("Input", action="Hold") == "You are watching this match."
    await guest.do("LeaveLobby")
    node.clock.advance(4.1)
    assert event_names(await late.news()) == ["eliminated", "matchEnded"]


async def test_whoever_leaves_or_is_kicked_hears_no_more_of_the_lobby(node):
    host, leaver, kicked, _ = await node.match(4)
    await leaver.do("Input", action="HardDrop")
    await leaver.do("LeaveLobby")
    await catch_up(leaver, kicked)
    await host.do("Kick", playerId=kicked.id)
    node.clock.advance(2)
    assert await leaver.news() == []
    (push,) = await kicked.news()
    assert (push["type"], push["domain"], push["payload"]) == ("event", "lobby", {"event": "kicked", "result": None})
    assert await kicked.refused("LeaveLobby") == "You are not in a lobby."
    await kicked.create()
    assert await kicked.news() == []


async def test_a_lost_seat_and_a_notice_are_events(node):
    (first,) = await node.lobby(1)
    await (await node.greet()).do("Rejoin", token=await first.do("HoldSeat"))
    node.lobbies.drain()
    (lost, why), (notice, text) = events(await first.news())
    assert (lost, why["reason"], notice) == ("seatLost", "replaced", "notice")
    assert text.startswith("The server is about to restart.")


@streaming_or_not
async def test_everything_is_pushed_every_five_seconds_without_old_events(node, stream):
    host, _ = await node.match(2, stream=stream)
    node.game_of(host.id).inventory.append("nuke")
    await host.do("Input", action="UseItem")
    await host.do("SetGameSpeed", speed=0)
    assert event_names(await host.news()) == ["itemUsed"]
    for _ in range(2):
        node.clock.advance(4.9)
        assert updates(await host.news(), "all") == []
        node.clock.advance(0.1)
        news = await host.news()
        assert updates(news, "all") == [await host.query("all")]
        assert updates(news, "all")[0]["match"]["events"] == events(news) == []


async def test_a_blackout_blinds_every_view_of_its_target(node):
    host, victim = await node.match(2)
    node.clock.advance(4.8)  # Nearly time for a full update.
    stack = (await victim.do("Input", action="HardDrop"))["board"]
    node.game_of(host.id).inventory.append("blind")
    await host.do("SelectTarget", targetId=victim.id)
    await catch_up(victim)
    await host.do("Input", action="UseItem")
    await catch_up(host)
    node.clock.advance(0.2)
    news = await victim.news()
    matches = [updates(news, "all")[0]["match"], *updates(news, "match"), await victim.query("match")]
    views = [*(player(match, victim.id) for match in matches), await victim.do("Input", action="MoveLeft")]
    assert all(set(view["board"]) == {"0"} and view["ghost"] is None for view in views)
    assert player(updates(await host.news(), "match")[-1], victim.id)["board"] == stack != views[0]["board"]
    node.clock.advance(4)
    assert player(updates(await victim.news(), "match")[-1], victim.id)["board"] == stack
