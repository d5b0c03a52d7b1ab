# Several nodes as one server: docker compose --file compose.cluster.yaml up --detach --build
# Settings are those of compose.yaml, and VALKEY_PASSWORD. Update the nodes with ./rolling-restart.

name: actionblocks

services:
  actionblocks:
    extends: { file: compose.yaml, service: actionblocks }
    scale: ${NODES:-2}
    ports: !reset []
    environment:
      VALKEY_URL: valkey://:${VALKEY_PASSWORD:-}@valkey:6379
      FORWARDED_ALLOW_IPS: ${SUBNET:-10.213.80}.3
    networks: [default, valkey]
    depends_on:
      balancer: { condition: service_started }
      valkey: { condition: service_healthy }

  balancer:
    image: haproxy:3.2-alpine
    ports:
      - ${DOMAIN:+127.0.0.1:}${PORT:-8080}:8080
    environment:
      # Caddy and the gateway, on the same terms as in compose.yaml.
      TRUSTED_PROXIES: ${SUBNET:-10.213.80}.2${DOMAIN:+ ${SUBNET:-10.213.80}.1}
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    networks:
      default:
        ipv4_address: ${SUBNET:-10.213.80}.3
    ulimits: { nofile: 262144 } # Two sockets for each of haproxy.cfg's connections.
    restart: unless-stopped
    logging: { driver: local }

  valkey:
    image: valkey/valkey:9.1-alpine
    # It holds only what the nodes can tell it again, so nothing is saved.
    command:
      - valkey-server
      - --save
      - ""
      # Valkey cuts off a node for which this much waits. Its own 32 MB are a brief pause of a busy node.
      - --client-output-buffer-limit
      - pubsub 256mb 0 0
      - --requirepass
      - ${VALKEY_PASSWORD:?put one in .env, made with openssl rand -hex 24}
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD:-}
    healthcheck:
      test: valkey-cli ping | grep PONG
      interval: 5s
    networks: [valkey]
    restart: unless-stopped
    logging: { driver: local }

  caddy:
    extends: { file: compose.yaml, service: caddy }
    environment:
      UPSTREAM: balancer:8080

networks:
  default:
    ipam:
      config:
        - subnet: ${SUBNET:-10.213.80}.0/24
          gateway: ${SUBNET:-10.213.80}.1
          ip_range: ${SUBNET:-10.213.80}.128/25
  valkey:
    internal: true

volumes:
  certificates:
