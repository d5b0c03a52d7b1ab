"""`Website` serves any build as it is, and nothing beside it."""

import json

import httpx
import pytest

from actionblocks_server import website
from actionblocks_server.website import Website

PAGE = b"<!doctype html>\r\n\xff"
FOREVER = "public, max-age=31536000, immutable"


@pytest.fixture
def build(tmp_path):
    files = {
        "build/index.html": PAGE,
        "build/config.js": b"the build's own",
        "build/robots.txt": b"robots",
        "build/static/app-1.js": b"script",
        "build/assets/items/nuke.png": b"picture",
        "build-secret/secret.txt": b"secret",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return tmp_path / "build"


async def request(directory, path, method="GET", headers=None, server_url=None, hub_path="/hub"):
    app = Website(directory, server_url, hub_path)

    async def with_exact_path(scope, receive, send):  # An HTTP client would tidy the path first.
        await app(scope | {"path": path}, receive, send)

    async with httpx.AsyncClient(transport=httpx.ASGITransport(with_exact_path)) as client:
        return await client.request(method, "http://127.0.0.1/", headers=headers)


def config_in(response):
    return json.loads(response.text.removeprefix("window.__ACTIONBLOCKS_CONFIG__ = ").removesuffix(";\n"))


@pytest.mark.parametrize("prefix", ["", "/games/blocks", "/a" * 10_000], ids=["root", "sub-path", "deep"])
@pytest.mark.parametrize(
    ("path", "content", "caching"),
    [
        ("/", PAGE, "no-cache"),
        ("/index.html", PAGE, "no-cache"),
        ("/no/such/page", PAGE, "no-cache"),
        ("/robots.txt", b"robots", "no-cache"),
        ("/static/app-1.js", b"script", FOREVER),
        ("/assets/items/nuke.png", b"picture", "no-cache"),
    ],
)
async def test_files_are_served_byte_for_byte(build, prefix, path, content, caching):
    response = await request(build, prefix + path)
    assert (response.status_code, response.content, response.headers["cache-control"]) == (200, content, caching)


@pytest.mark.parametrize("path", ["/static/gone.js", "/assets/items", "/blocks/assets/gone.png", "/static/index.html"])
async def test_a_missing_bundle_or_picture_is_not_found(build, path):
    assert (await request(build, path)).status_code == 404


async def test_an_unchanged_file_is_not_sent_again(build):
    etag = (await request(build, "/")).headers["etag"]
    assert (await request(build, "/", headers={"If-None-Match": etag})).status_code == 304


async def test_only_get_and_head_are_allowed(build):
    assert (await request(build, "/", "HEAD")).headers["content-length"] == str(len(PAGE))
    refusal = await request(build, "/", "POST")
    assert (refusal.status_code, refusal.headers["allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize("server_url", [None, "/blocks/hub", '"};alert(1)//\\\n\u2028'])
async def test_the_server_url_stays_data(build, server_url):
    response = await request(build, "/config.js", server_url=server_url)
    assert config_in(response)["serverUrl"] == (server_url or "")
    assert response.headers["cache-control"] == "no-store"
    assert response.text.isascii()


@pytest.mark.parametrize(("path", "relative"), [("/config.js", "./play"), ("/a/b/config.js", "./../../play")])
async def test_the_hub_path_is_relative_to_the_page(build, path, relative):
    assert config_in(await request(build, path, hub_path="/play"))["hubPath"] == relative


@pytest.mark.parametrize(
    "path",
    [
        "/../build-secret/secret.txt",
        "/static/../../build-secret/secret.txt",
        "/..\\build-secret\\secret.txt",
        "/{outside}/secret.txt",
        "/link/secret.txt",
        "/link.txt",
        "/loop",
        "/robots.txt\0",
        pytest.param("/" + "n" * 5000, id="overlong"),
    ],
)
async def test_nothing_outside_the_folder_is_read(build, path):
    outside = build.with_name("build-secret")
    (build / "link").symlink_to(outside)
    (build / "link.txt").symlink_to(outside / "secret.txt")
    (build / "loop").symlink_to(build / "loop")
    assert (await request(build, path.format(outside=outside))).content in (PAGE, b"Not Found")


async def test_a_missing_build_says_how_to_make_it(tmp_path, monkeypatch):
    monkeypatch.setattr(website, "PACKAGED_SITE", tmp_path / "site")
    assert "npm run build" in (await request(None, "/")).text
