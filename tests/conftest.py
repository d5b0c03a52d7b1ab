import os
import signal

import hypothesis
import pytest

from tests.support import Server

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# Under a shell's `&` Ctrl-C is ignored, and every process that a test starts would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def serve():
    """Starts real servers, as in `serve(HUB_PATH="/play")`. None of them may print a traceback."""
    servers = []

    def start(*flags, **settings):
        servers.append(Server(*flags, **settings))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
    for server in servers:
        assert "Traceback" not in server.output, server.output


def pytest_sessionfinish(session):
    """In CI every system program is installed, so a skip there is a fault."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
