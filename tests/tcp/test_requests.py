import pytest

from actionblocks_server.engine import GameSettings
from actionblocks_server.lobbies.lobby import Lobby
from tests.tcp.helpers import events, player


@pytest.mark.parametrize("domain", ["lobby", "match", "items", "settings"])
async def test_a_query_is_answered_with_its_domain_and_changes_nothing(node, domain):
    host, guest = await node.match(2)
    everything = await host.query("all")
    reply = await host.ask("query", domain, {})
    assert (reply["type"], reply["domain"], reply["payload"]) == ("update", domain, {domain: everything[domain]})
    assert everything[domain] and await host.query("all") == everything
    assert await host.news() == await guest.news() == []


async def test_settings_are_the_game_section_as_it_is_now(node):
    peer = await node.greet()
    node.settings = GameSettings(board_width=12)
    settings = await peer.query("settings")
    assert settings["BoardWidth"] == 12 and GameSettings.model_validate(settings) == node.settings


@pytest.mark.parametrize("domain", ["events", "itemUsed", "Lobby", None, ["lobby"], "\ud800"])
async def test_events_and_unknown_domains_cannot_be_queried(node, domain):
    peer = await node.greet()
    reply = await peer.ask("query", domain, {})
    assert (reply["type"], reply["domain"]) == ("error", "all")
    assert reply["payload"]["message"] == "domain must be one of lobby, match, items, settings, all."
    assert reply["payload"]["command"] == peer.sent


@pytest.mark.parametrize("kind", ["update", "event", "error", None])
async def test_only_the_server_sends_updates_events_and_errors(node, kind):
    reply = await (await node.greet()).ask(kind, "match", {})
    assert reply["payload"]["message"] == "type should be 'hello', 'query' or 'command'."


async def test_the_lobby_commands(node):
    host, guest, third = await node.lobby(3)
    assert await host.do("AddBot", level="hard") is None
    assert await host.do("SetGameSpeed", speed=2) is None
    assert await host.do("Kick", playerId=guest.id) is None
    assert await third.do("LeaveLobby") is None
    assert await host.do("StartGame") is None
    lobby = await host.query("lobby")
    assert [each["name"] for each in lobby["players"]] == ["Host", "Hard Bot 1"]
    assert (lobby["gameSpeed"], lobby["phase"]) == (2, "playing")


async def test_names_of_commands_may_be_in_any_case_and_arguments_in_any_order(node):
    (host,) = await node.lobby(1)
    reply = await (await node.greet()).command("joinlobby", name="Bo", code=host.code.lower())
    assert reply["payload"]["event"] == "JoinLobby"
    assert reply["payload"]["result"]["lobby"]["players"][1]["name"] == "Bo"


async def test_a_held_seat_outlasts_its_connection(node):
    host, guest = await node.match(2)
    token = await guest.do("HoldSeat")
    guest.writer.write_eof()
    await guest.rest()
    assert not player(await host.query("lobby"), guest.id)["connected"]
    returned = await node.greet()
    reply = await returned.command("Rejoin", token=token)
    assert reply["player_id"] == reply["payload"]["result"]["playerId"] == guest.id
    assert (await returned.do("Input", action="HardDrop"))["id"] == guest.id


async def test_an_input_is_acknowledged_with_the_state_after_it(node):
    _, guest = await node.match(2)
    before = player(await guest.query("match"), guest.id)
    after = await guest.do("Input", action="MoveLeft")
    assert after["active"]["cells"] == [[x - 1, y] for x, y in before["active"]["cells"]]
    assert after == player(await guest.query("match"), guest.id)


async def test_an_item_hits_the_selected_target(node):
    host, guest = await node.match(2)
    node.game_of(host.id).inventory.append("add_line")
    assert await host.do("SelectTarget", targetId=guest.id) is None
    await host.do("Input", action="UseItem")
    assert player(await guest.query("match"), guest.id)["board"].count("8") == 9


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        ("CreateLobby", {"name": "A"}, "You are already in a lobby."),
        ("StartGame", {}, "Only the host can start the game."),
        ("Rejoin", {"token": "nothing"}, "Seat not found."),
        ("SelectTarget", {"targetId": "nobody"}, "No player in this match has that id."),
        ("Input", {"action": 99}, "There is no action with that number."),
        ("Input", {"action": "Jump"}, "action must be one of MoveLeft, MoveRight, "),
        ("Input", {}, "action is missing."),
        ("JoinLobby", {"name": "A"}, "code is missing."),
        ("CreateLobby", {"name": 5}, "name should be a valid string."),
        ("CreateLobby", {"name": "\ud83d"}, "name should be a valid string, "),
        ("SetGameSpeed", {"speed": "2"}, "speed should be a valid number."),
        ("AddBot", {"level": "Brutal"}, "level should be 'Easy', 'Normal' or 'Hard'."),
        ("Kick", {"player_id": "x"}, "playerId is missing."),
        ("UseDeltas", {}, "command must be one of CreateLobby, JoinLobby, "),
        ("GetItems", {}, "command must be one of "),
        (None, {}, "command must be one of "),
    ],
)
async def test_an_error_names_its_cause_and_changes_nothing(node, command, arguments, message):
    host, guest = await node.match(2)
    before = await guest.query("all")
    assert (await guest.refused(command, **arguments)).startswith(message)
    assert await guest.query("all") == before
    assert await host.news() == await guest.news() == []


async def test_a_command_must_be_in_its_domain(node):
    (host,) = await node.lobby(1)
    wrong = [
        await host.ask("command", "match", {"command": "StartGame"}),
        await host.ask("command", "lobby", {"command": "Input", "action": "Hold"}),
    ]
    assert [reply["payload"]["message"] for reply in wrong] == [
        "domain must be lobby for StartGame.",
        "domain must be match for Input.",
    ]


async def test_what_the_hub_ignores_is_an_error(node):
    node.settings = GameSettings(countdown_seconds=1)
    peer = await node.greet()
    assert await peer.refused("LeaveLobby") == "You are not in a lobby."
    assert await peer.refused("Input", action="Hold") == "You are not in a lobby."
    await peer.create()
    assert await peer.refused("Input", action="Hold") == "No match is running."
    assert await peer.refused("SelectTarget", targetId=peer.id) == "No match is running."
    await peer.do("StartGame")
    assert await peer.refused("Input", action="Hold") == "The countdown is still running."
    node.clock.advance(1.1)
    await peer.do("SetGameSpeed", speed=0)
    assert await peer.refused("Input", action="Hold") == "The match is paused."


@pytest.mark.parametrize("speed", [0, 0.5, 1, 4])
async def test_game_speed_scales_the_time_of_a_match(node, speed):
    (host,) = await node.match(1)
    await host.do("SetGameSpeed", speed=speed)
    top = player(await host.query("match"), host.id)["active"]["cells"][0][1]
    node.clock.advance(2.1)
    assert player(await host.query("match"), host.id)["active"]["cells"][0][1] - top == 2 * speed


async def test_a_fault_fails_one_request_and_shows_nothing_of_itself(node, monkeypatch, caplog):
    host, guest = await node.lobby(2)
    monkeypatch.setattr(Lobby, "set_speed", lambda *_: 1 / 0)
    assert await host.refused("SetGameSpeed", speed=1) == "An unexpected error occurred on the server."
    assert "ZeroDivisionError" in caplog.text
    await host.do("Kick", playerId=guest.id)
    assert events(await guest.news()) == [("kicked", None)]
