# One server and two workers on Postgres. Put POSTGRES_PASSWORD, and your TICKMARK_ settings, in deploy/.env.
x-tickmark: &tickmark
  build: ..
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    TICKMARK_DATABASE_URL: postgresql://tickmark:${POSTGRES_PASSWORD:?set it in .env}@postgres/tickmark
  volumes: [home:/data]
  depends_on:
    postgres: { condition: service_healthy }

services:
  server:
    <<: *tickmark
    ports: ["127.0.0.1:8417:8417"]
  worker:
    <<: *tickmark
    command: [worker]
    deploy: { replicas: 2 }
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tickmark
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    command: [postgres, -c, max_connections=300]
    volumes: [database:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, -U, tickmark], interval: 5s }

volumes:
  home:
  database:
