"""A real nginx that keeps all its files in one folder, so that any user can run it."""

import os

from tests.support import Process, need

_MAIN_CONFIG = """
daemon off;
master_process off;  # One process: it stays the user who started it, and a kill leaves no worker behind.
pid nginx.pid;
error_log stderr notice;
events {{ worker_connections 1024; }}
http {{
    access_log off;
    client_body_temp_path body;
    fastcgi_temp_path fastcgi;
    proxy_temp_path proxy;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    {http_block}
}}
"""


class Nginx(Process):
    """Use it as `with Nginx(tmp_path, "server { listen 127.0.0.1:8000; ... }")`. Relative paths start at `folder`."""

    def __init__(self, folder, http_block):
        # Debian keeps it in /usr/sbin, which only root has on the PATH.
        program = "/usr/sbin/nginx" if os.access("/usr/sbin/nginx", os.X_OK) else need("nginx", "apt install nginx")
        config = folder / "nginx.conf"
        config.write_text(_MAIN_CONFIG.format(http_block=http_block))
        super().__init__(program, "-p", folder, "-c", config, "-e", "stderr")
        self.expect(r"\[notice\].* nginx/")  # It gives its version once its ports are open.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
