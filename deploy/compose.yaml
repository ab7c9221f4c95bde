# PostgreSQL and two identical nodes, on ports 8481 and 8482 of this machine. See docs/deploying.md.
name: newsvane

x-node: &node
  build: ..
  restart: unless-stopped
  # The node that fits the models saves a snapshot as it stops.
  stop_grace_period: 90s
  environment:
    NEWSVANE_DATA: postgres://newsvane@database/newsvane
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    NEWSVANE_API_KEY: ${NEWSVANE_API_KEY:?choose an admin key}
    # Unset, any proxy on this machine or a private network is believed.
    NEWSVANE_PROXIES: ${NEWSVANE_PROXIES:-}
  depends_on:
    database:
      condition: service_healthy

services:
  database:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=1GB, -c, max_wal_size=4GB]
    shm_size: 256mb
    environment:
      POSTGRES_USER: newsvane
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the image's first start runs a temporary server that has only a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=newsvane]
      interval: 2s
      retries: 30

  node-1:
    <<: *node
    ports: ["127.0.0.1:8481:8480"]

  node-2:
    <<: *node
    ports: ["127.0.0.1:8482:8480"]

volumes:
  database:
