import re

import pytest

from actionblocks_server.dtos.arguments import BotLevel
from actionblocks_server.lobbies import LobbyError, names
from tests.lobbies.world import World


def refused(message):
    return pytest.raises(LobbyError, match=f"^{re.escape(message)}$")


def test_the_creator_hosts_a_waiting_lobby(world):
    result = world.connect().create_lobby("Alice")
    player_id, code = result["playerId"], result["lobby"]["code"]
    assert re.fullmatch("[0-9a-f]{12}", player_id)
    assert re.fullmatch("[A-HJ-NP-Z2-9]{6}", code)
    assert result["lobby"] == {
        "code": code,
        "hostId": player_id,
        "phase": "waiting",
        "maxPlayers": 8,
        "players": [{"id": player_id, "name": "Alice", "isHost": True, "isBot": False, "connected": True, "wins": 0}],
        "lastResults": None,
        "gameSpeed": 1,
    }


def test_a_join_is_returned_to_the_joiner_and_pushed_to_the_others(world):
    [host], guest = world.lobby_of(1), world.connect()
    result = guest.join_lobby(f" {host.lobby['code'].lower()}\n", "Bob")
    assert (host.log, guest.log) == ([("lobby", result["lobby"])], [])


def test_each_join_gets_a_new_id(world):
    host, guest = world.lobby_of(2)
    first = guest.id
    guest.leave_lobby()
    assert guest.join_lobby(host.lobby["code"], "Again")["playerId"] != first


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("  Bob ", "Bob"),
        ("B\0o\tb\x7f\x85\r\n", "Bob"),
        ("\x1b Bob", "Bob"),
        ("a" * 15 + "🎮🎮", "a" * 15 + "🎮"),
        ("a" * 15 + " b", "a" * 15),
        ("<b>Zoë</b>", "<b>Zoë</b>"),
        (" \n", "Player 3"),
        (None, "Player 3"),
    ],
)
def test_names(given, shown):
    assert names.clean_name(given, 3) == shown


def test_refusals_change_nothing(world):
    host, guest, *_ = world.lobby_of(8)
    stranger, code = world.connect(), host.lobby["code"]
    before = host.lobby, len(host.log)
    for message, call in [
        ("You are already in a lobby.", lambda: guest.create_lobby("Again")),
        ("You are already in a lobby.", lambda: guest.join_lobby(code, "Again")),
        ("Lobby not found.", lambda: stranger.join_lobby(None, "Lost")),
        ("Lobby is full.", lambda: stranger.join_lobby(code, "Ninth")),
        ("Lobby is full.", lambda: host.add_bot(BotLevel.EASY)),
        ("You are not in a lobby.", stranger.start_game),
        ("You are not in a lobby.", stranger.hold_seat),
        ("Only the host can start the game.", guest.start_game),
        ("Only the host can kick players.", lambda: guest.kick(host.id)),
        ("Only the host can add bots.", lambda: guest.add_bot(BotLevel.EASY)),
        ("Only the host can change the game speed.", lambda: guest.set_game_speed(2)),
        ("Player not found.", lambda: host.kick("nobody")),
        ("You cannot kick yourself.", lambda: host.kick(host.id)),
    ]:
        with refused(message):
            call()
    assert (host.lobby, len(host.log)) == before
    assert list(world.manager.lobbies) == [code]


def test_the_longest_present_person_takes_over_as_host(world):
    [first], second = world.lobby_of(1), world.connect()
    first.add_bot(BotLevel.EASY)
    second.join_lobby(first.lobby["code"], "Second")
    first.close()
    assert second.heard("lobby")[-1]["hostId"] == second.id


def test_bots_go_with_the_last_person_and_leave_no_timer(world):
    [host] = world.lobby_of(1)
    host.add_bot(BotLevel.HARD)
    host.add_bot(BotLevel.HARD)
    assert [(player["name"], player["isBot"]) for player in host.lobby["players"][1:]] == [
        ("Hard Bot 1", True),
        ("Hard Bot 2", True),
    ]
    host.start_game()
    world.wait(3)
    host.leave_lobby()
    world.wait(1)
    assert (world.manager.lobbies, world.loop.pending) == ({}, 0)


def test_a_kick_is_a_leave_that_the_player_is_told_of(world):
    host, guest, _ = world.match_of(3)
    guest_id, token = guest.id, guest.hold_seat()
    host.kick(guest_id)
    world.wait(1)
    assert guest.log == [("kicked", None)]
    assert [(event["playerId"], event["place"]) for event in host.events] == [(guest_id, 3)]
    with refused("Seat not found."):
        guest.rejoin(token)
    assert guest.create_lobby("Elsewhere")["lobby"]["code"] != host.lobby["code"]


def test_results_follow_the_last_snapshot_and_count_a_win(world):
    loser, winner = world.match_of(2)
    loser.top_out()
    world.wait(3.9)
    with refused("A game is already running."):
        loser.start_game()
    world.wait(1)
    kind, lobby = winner.log[-1]
    assert (kind, lobby["phase"]) == ("lobby", "waiting")
    assert [(row["name"], row["place"]) for row in lobby["lastResults"]] == [("P2", 1), ("P1", 2)]
    assert [player["wins"] for player in lobby["players"]] == [0, 1]
    assert world.loop.pending == 0


def test_a_solo_match_counts_no_win(world):
    [solo] = world.match_of(1)
    solo.top_out()
    world.wait(5)
    assert (solo.lobby["lastResults"][0]["place"], solo.lobby["players"][0]["wins"]) == (1, 0)


def test_edited_settings_apply_from_the_next_match():
    world = World()
    [solo] = world.match_of(1)
    world.settings = world.settings.model_copy(update={"board_width": 6, "game_speed": 2})
    assert (solo.match["width"], solo.lobby["gameSpeed"]) == (10, 1)
    solo.top_out()
    world.wait(5)
    solo.start_game()
    assert (solo.match["width"], solo.lobby["gameSpeed"]) == (6, 2)
