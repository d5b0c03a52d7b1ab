# The game on one machine: docker compose up --detach --build
# Settings go in .env (see .env.example) and config/game.json.

name: actionblocks

services:
  actionblocks:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    ports:
      # With a DOMAIN, players come through a proxy, and the plain port is for this machine alone.
      - ${DOMAIN:+127.0.0.1:}${PORT:-8080}:8080
    env_file:
      - { path: .env, required: false }
    environment:
      GAME_CONFIG: /app/config/game.json
      DRAIN_SECONDS: ${DRAIN_SECONDS:-120}
      # Caddy is .2. Docker passes on connections to a published port from its gateway, .1, so that one is
      # trusted only while nobody but this machine can reach the port.
      FORWARDED_ALLOW_IPS: ${SUBNET:-10.213.80}.2${DOMAIN:+,${SUBNET:-10.213.80}.1}
    volumes:
      - ./config:/app/config:ro
    stop_grace_period: ${DRAIN_SECONDS:-120}s10s # The parts of a duration add up: the drain, and 10 s more.
    depends_on:
      # Services stop in reverse order, so Caddy carries the last matches to their end.
      caddy: { condition: service_started, required: false }
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    logging: { driver: local } # It rotates its files, which the default does not.

  caddy:
    profiles: [https]
    image: caddy:2.11-alpine
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      DOMAIN: ${DOMAIN:-localhost}
      UPSTREAM: actionblocks:8080
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: ${SUBNET:-10.213.80}.2
    restart: unless-stopped
    logging: { driver: local }

networks:
  default:
    ipam:
      config:
        - subnet: ${SUBNET:-10.213.80}.0/24
          gateway: ${SUBNET:-10.213.80}.1
          ip_range: ${SUBNET:-10.213.80}.128/25 # No other container is ever given a trusted address.

volumes:
  certificates:
