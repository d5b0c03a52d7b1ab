"""What the website's build and the wheel hold."""

import gzip
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT, need
from tests.website.player import SOURCE


def test_the_generated_types_are_current():
    generator = [sys.executable, SOURCE / "scripts/generate_types.py"]
    generated = subprocess.check_output(generator, encoding="utf-8")
    assert (SOURCE / "src/net/types.ts").read_text(encoding="utf-8") == generated, (
        "its first lines say how to update it"
    )


def test_the_scripts_fit_the_budget(site):
    assert 0 < sum(len(gzip.compress(script.read_bytes())) for script in site.rglob("*.js")) <= 120_000


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (SOURCE / "package-lock.json").read_text(encoding="utf-8")


def hatch(target, project, output, **environment):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target, "--directory", output]
    return subprocess.run(command, cwd=project, env=os.environ | environment, capture_output=True, encoding="utf-8")


@pytest.fixture
def unpacked_sdist(tmp_path):
    pytest.importorskip("hatchling")
    hatch("sdist", ROOT, tmp_path).check_returncode()
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path / "source")
    return next((tmp_path / "source").iterdir())


def test_a_wheel_from_the_sdist_holds_the_website(unpacked_sdist, tmp_path):
    need("npm", "install Node.js")
    result = hatch("wheel", unpacked_sdist, tmp_path)
    assert result.returncode == 0, result.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = wheel.namelist()
    assert "actionblocks_server/site/index.html" in names
    assert any(name.startswith("actionblocks_server/site/static/") and name.endswith(".js") for name in names)


def test_without_node_the_build_says_what_to_install(unpacked_sdist, tmp_path):
    result = hatch("wheel", unpacked_sdist, tmp_path, PATH="")
    assert result.returncode != 0
    assert "Install Node.js" in result.stderr
    assert "Traceback" not in result.stderr
