import os
import re
from pathlib import Path

import json5
import pytest

from actionblocks_server.engine import GameSettings
from actionblocks_server.game_config import ConfigError, GameConfig

CLEAN = '{"Game": {"CountdownSeconds": 5, "Items": {"blind": {"Weight": 2.5}}}}'
EXPECTED = GameSettings(countdown_seconds=5, items={"blind": {"weight": 2.5}})
BY_HAND = """// Réglages
{
  "$schema": "https://example.com/schema.json",
  "Logging": {"LogLevel": {"Default": "Information"}},
  "Notes": ["ours"],
  "game": {
    /* longer */ "COUNTDOWNSECONDS": "5",
    "items": {"Blind": {"weight": " 2.5",}, "nuke": {},},
  },
}
// the end"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.json"


def countdown(seconds):
    return f'{{"Game": {{"CountdownSeconds": {seconds}}}}}'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(path, encoding, newline):
    path.write_text(BY_HAND, encoding=encoding, newline=newline)
    assert GameConfig(path, {}).current() == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        '{"Game:CountdownSeconds": 5.0, "Game:Items:blind:Weight": 2.5}',
        '{"Game": {"CountdownSeconds": 5}, "Game": {"CountdownSeconds": 5, "Items": {"blind": {"Weight": 2.5}}}}',
        f'{{"Game": {EXPECTED.model_dump_json(by_alias=True)}}}',
    ],
    ids=["clean", "flat keys", "repeats that agree", "every setting"],
)
def test_other_ways_to_write_the_same_settings(path, text):
    path.write_text(text)
    assert GameConfig(path, {}).current() == EXPECTED


@pytest.mark.parametrize("text", [None, "", " \n", "// nothing\n/* yet */", "{}", '{"Logging": {"Level": 1}}'])
def test_a_file_with_no_settings_means_the_defaults_and_a_warning(path, text, caplog):
    if text is not None:
        path.write_text(text)
    assert GameConfig(path, {}).current() == GameSettings()
    [warning] = caplog.messages
    assert str(path) in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (countdown(-1), "Game.CountdownSeconds: should be greater than or equal to 0 (found -1)"),
        (countdown("NaN"), "Game.CountdownSeconds: should be a finite number"),
        (countdown("true"), "Game.CountdownSeconds: should be a number (found true)"),
        (countdown("null"), "Game.CountdownSeconds: should be a valid number (found null)"),
        (countdown('"1,5"'), '(found "1,5")'),
        (countdown('{"Value": 1}'), "CountdownSeconds should be a number, not a section"),
        (countdown('1, "countdownseconds": 2'), "Game.countdownseconds: is set twice, to 1 and to 2"),
        ('{"Game": {"CountdownSecond": 1}}', 'unknown key "CountdownSecond"; did you mean CountdownSeconds?'),
        ('{"Game": {"a\\nb": 1}}', 'unknown key "a\\nb"'),
        ('{"Game": {"Items": {"laser": {}}}}', 'Game.Items.laser: unknown key "laser"; the keys here are add_line,'),
        ('{"Game": {"Items": {"nuke": 2}}}', "Game.Items.nuke: should be a section with keys such as Weight"),
        ('{"Game": {"Items": {"nuke": {"DurationSeconds": 2}}}}', "nuke acts at once"),
        ('{"Game": []}', "Game: should be a section"),
        ('{"CountdownSeconds": 1}', 'CountdownSeconds: unknown key; game settings belong in a top-level "Game"'),
        ('{"Gmae": {}}', "Gmae: unknown key"),
        ('{"Game": {}, "Items": {"nuke": {"Weight": 2}}}', "Items.nuke.Weight: unknown key"),
        ('{"Game": {\n"BoardWidth": 5\n"VisibleRows": 6}}', "is not valid JSON: line 3"),
        ('{"Game": {"BoardWidth": "5\n}}', "is not valid JSON: line 1"),
        ("[1]", "should hold an object"),
        pytest.param("[" * 1000, "is nested too deeply", id="deep"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_the_cause(path, text, message):
    path.write_text(text)
    with pytest.raises(ConfigError, match=re.escape(message)) as caught:
        GameConfig(path, {})
    [line] = str(caught.value).splitlines()
    assert line.startswith(f"{path}: ")


def test_a_directory_in_place_of_the_file_is_named(path):
    path.mkdir()
    with pytest.raises(ConfigError, match="is a directory"):
        GameConfig(path, {})


def test_variables_override_the_file_in_any_case_unless_empty(path):
    path.write_text(CLEAN)
    environ = {
        "GAME__ITEMS__BLIND__DURATIONSECONDS": "6",
        "Game__CountdownSeconds": "0.2",
        "Game__Items__blind__Weight": "",
        "GAME_CONFIG": str(path),
        "GAME": "another program's",
    }
    expected = GameSettings(countdown_seconds=0.2, items={"blind": {"weight": 2.5, "duration_seconds": 6}})
    assert GameConfig(path, environ).current() == expected


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("Game__BoardWidth", "3", "should be greater than or equal to 4"),
        ("Game__BoardWidth", "wide", "should be a valid integer"),
        ("Game__Width", "10", 'unknown key "Width"'),
        ("Game__Items__laser__Weight", "1", 'unknown key "laser"'),
        ("Game__Items", "1", "should be a section"),
    ],
)
def test_a_bad_variable_is_named(name, value, cause):
    with pytest.raises(ConfigError, match=f"^{name}: {cause}"):
        GameConfig(None, {name: value})


def test_a_file_may_appear_change_and_go(path):
    config = GameConfig(path, {"Game__BoardWidth": "12"})
    path.write_text(countdown(1))
    assert config.current() == GameSettings(countdown_seconds=1, board_width=12)

    before = path.stat()
    path.write_text(countdown(2))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert config.current().countdown_seconds == 2

    replacement = path.with_suffix(".new")
    replacement.write_text(countdown(4))
    replacement.replace(path)
    assert config.current().countdown_seconds == 4

    path.unlink()
    assert config.current() == GameSettings(board_width=12)


@pytest.mark.skipif(os.name == "nt", reason="Windows needs a privilege to make symbolic links")
def test_a_link_may_be_pointed_at_another_file(path):
    for seconds in (1, 2):
        path.with_name(f"{seconds}.json").write_text(countdown(seconds))
    path.symlink_to("1.json")
    config = GameConfig(path, {})
    path.unlink()
    path.symlink_to("2.json")
    assert config.current().countdown_seconds == 2


def test_an_unchanged_file_is_not_parsed_again(path, monkeypatch):
    path.write_text(CLEAN)
    config = GameConfig(path, {})
    monkeypatch.delattr(json5, "loads")
    assert config.current() == EXPECTED


def test_each_bad_edit_is_logged_once_and_the_last_good_settings_stay(path, caplog):
    path.write_text(CLEAN)
    config = GameConfig(path, {})
    path.write_text(countdown(-1))
    assert config.current() == config.current() == EXPECTED
    path.unlink()
    path.mkdir()
    assert config.current() == config.current() == EXPECTED
    path.rmdir()
    path.write_text(countdown(1))
    assert config.current().countdown_seconds == 1

    bad_value, directory = caplog.messages
    assert "Game.CountdownSeconds" in bad_value
    assert "is a directory" in directory


def test_the_manual_gives_every_default_and_bound():
    manual = (Path(__file__).parents[1] / "docs" / "game-settings.md").read_text(encoding="utf-8")
    for name, schema in GameSettings.model_json_schema()["properties"].items():
        if name != "Items":
            assert f"| `{name}` | {schema['default']} | {schema['minimum']} to {schema['maximum']} |" in manual
