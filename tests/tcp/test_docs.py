import re
import sys

from actionblocks_server.engine import GameSettings
from tests.support import ITEMS, ROOT, Process
from tests.tcp.helpers import TOKEN


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def pattern_of(line):
    """The ids and the lobby's code differ from run to run."""
    pattern = re.sub(r'"[0-9a-f]{12}"', '"[0-9a-f]{12}"', re.escape(line))
    return pattern.replace("MFHZVM", "[A-Z2-9]{6}").replace("…", ".*") + "\n"


async def test_the_netcat_transcript(node):
    node.settings = GameSettings()
    (transcript,) = blocks("tcp-api.md", "console")
    peer = await node.connect()
    for line in transcript.splitlines()[1:]:
        if line.startswith("→ "):
            peer.writer.write(line[2:].replace("secret", TOKEN).encode() + b"\n")
        elif line.startswith("← "):
            assert re.fullmatch(pattern_of(line[2:]), (await peer.read_line()).decode())
        else:
            node.clock.advance(int(re.fullmatch(r"  \((\d+) seconds pass\)", line)[1]) + 0.1)
    assert await peer.news() == []


def test_the_manual_shows_the_example_as_it_is():
    assert (ROOT / "examples/bot.py").read_text(encoding="utf-8").endswith(blocks("writing-a-bot.md", "python")[0])


def test_the_practice_match_of_the_manual(serve_tcp):
    server = serve_tcp(**ITEMS, Game__VisibleRows=6)  # A low field makes it short.
    practice = Process(sys.executable, "-c", blocks("writing-a-bot.md", "python")[1], env=server.tcp)
    try:
        assert practice.wait(60) == 0, practice.output
    finally:
        practice.kill()
    assert sorted(re.findall(r"^[12] (.+) \d+$", practice.output, re.MULTILINE)) == ["Mine", "Normal Bot 1"]
