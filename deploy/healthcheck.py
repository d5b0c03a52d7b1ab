"""The image's health check: `python healthcheck.py PORT`. /health answers with or without PATH_BASE."""

import sys
from http.client import HTTPConnection  # Unlike urllib, it ignores the proxy variables that Docker may pass in.

server = HTTPConnection("127.0.0.1", int(sys.argv[1]))
server.request("GET", "/health")
sys.exit(server.getresponse().status != 200)
