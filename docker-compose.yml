# The site for a department; see docs/deployment.md.
name: ustrack

x-ustrack: &ustrack
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://ustrack@database/ustrack
    PGPASSFILE: /secrets/pgpass
    BROKER_URL: redis://broker/0
  volumes:
    - files:/data
    - secrets:/secrets:ro
  depends_on:
    migrate: { condition: service_completed_successfully }

x-healthcheck: &healthcheck
  interval: 30s
  timeout: 20s
  start_period: 60s

x-runs: &runs
  <<: *ustrack
  command: [worker, --queue, runs]
  healthcheck: { <<: *healthcheck, test: [CMD, ustrack, health, runs] }

services:
  # Makes the database's password once. The site makes its own keys in the files volume.
  secrets:
    build: .
    network_mode: none
    volumes:
      - secrets:/secrets
    working_dir: /secrets
    entrypoint: [sh, -ec]
    command:
      - |
        [ -s password ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > password
        umask 077
        echo "*:*:*:ustrack:$$(cat password)" > pgpass

  database:
    image: postgres:16
    user: postgres
    restart: unless-stopped
    # Each worker thread, and each job's lease, holds a connection.
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: ustrack
      POSTGRES_PASSWORD_FILE: /secrets/password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, ustrack]
      interval: 2s
      retries: 30

  # The database holds every job, so the broker keeps nothing on disk.
  broker:
    image: redis:7
    user: redis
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
    healthcheck: { <<: *healthcheck, test: [CMD, ustrack, health, web] }
    ports:
      - 127.0.0.1:8000:8000

  interactive:
    <<: *ustrack
    command: [worker, --queue, interactive, --jobs, "2"]
    healthcheck: { <<: *healthcheck, test: [CMD, ustrack, health, interactive] }

  ingest:
    <<: *ustrack
    command: [worker, --queue, ingest]
    healthcheck: { <<: *healthcheck, test: [CMD, ustrack, health, ingest] }

  runs: *runs

  gpu:
    <<: *runs
    profiles: [gpu]
    build: { context: ., args: { TORCH_INDEX: "https://pypi.org/simple" } }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  sweeper:
    <<: *ustrack
    command: [sweeper]
    healthcheck: { <<: *healthcheck, test: [CMD, ustrack, health, sweeper] }

volumes:
  database:
  files:
  secrets:
