# Takes the place of the ASP.NET deployment, behind its owner's reverse proxy. Each service stands alone, so either
# can be copied into the compose file that is already in use: set `context` to where this repository is.

services:
  actionblocks-server:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      - { path: .env, required: false }
    environment:
      GAME_CONFIG: /app/config/game.json
      ALLOWED_ORIGINS: ${ALLOWED_ORIGINS:-}
      HUB_PATH: ${HUB_PATH:-}
      PATH_BASE: ${PATH_BASE:-}
      # A variable beats game.json. To leave this number to the file, set the variable to nothing in .env.
      Game__MaxItemsPerPiece: ${Game__MaxItemsPerPiece-4}
      DRAIN_SECONDS: ${DRAIN_SECONDS:-120}
      # No port is published, so only the proxy's network reaches us, and Docker gives it one of these ranges.
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
    volumes:
      - ./config:/app/config:ro
    networks: [actionBlocks_server]
    stop_grace_period: ${DRAIN_SECONDS:-120}s10s # The parts of a duration add up: the drain, and 10 s more.
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    logging: { driver: local }

  actionblocks-website:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [serve, --host, 0.0.0.0, --port, "80"]
    sysctls:
      net.ipv4.ip_unprivileged_port_start: 80
    healthcheck:
      test: [CMD, python, healthcheck.py, "80"]
    environment:
      SERVER_URL: ${SERVER_URL:-/hub}
      # The image holds a hub too. This copy is put out of the way, so that all players meet on the server above.
      HUB_PATH: /unused
      MAX_CONNECTIONS: 1
      DRAIN_SECONDS: 0
    networks: [actionBlocks_website]
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    logging: { driver: local }

networks:
  actionBlocks_server:
    external: true
  actionBlocks_website:
    external: true
