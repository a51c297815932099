# The site for a team; see docs/deployment.md.
name: ustrack

x-ustrack: &ustrack
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://ustrack:${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}@database/ustrack
    BROKER_URL: redis://broker/0
    USTRACK_URL: ${USTRACK_URL:-http://127.0.0.1:8000}
  volumes:
    - files:/data
  depends_on:
    migrate: { condition: service_completed_successfully }

services:
  database:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: ustrack
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, ustrack]
      interval: 2s
      retries: 30

  # The database holds every job, so the broker keeps nothing on disk.
  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

  migrate:
    <<: *ustrack
    restart: "no"
    command: [migrate]
    depends_on:
      database: { condition: service_healthy }
      broker: { condition: service_healthy }

  web:
    <<: *ustrack
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000

  interactive:
    <<: *ustrack
    command: [worker, --queue, interactive, --jobs, "2"]

  ingest:
    <<: *ustrack
    command: [worker, --queue, ingest]

  runs:
    <<: *ustrack
    command: [worker, --queue, runs]

  sweeper:
    <<: *ustrack
    command: [sweeper]

volumes:
  database:
  files:
