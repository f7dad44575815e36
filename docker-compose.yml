name: prattle

x-redis: &redis
  image: redis:8-alpine
  restart: unless-stopped
  # No ports are published: only the other services can reach it.
  healthcheck:
    test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
    interval: 5s
    start_period: 2m

x-prattle: &prattle
  build: .
  init: true
  restart: unless-stopped
  environment:  # defaults, which .env overrides for every service
    REDIS_URL: ${REDIS_URL:-redis://store:6379}
    PRATTLE_QUEUE_URL: ${PRATTLE_QUEUE_URL:-redis://queue:6379}
    PRATTLE_HEALTH_FILE: ${PRATTLE_HEALTH_FILE:-/tmp/healthy}
    PRATTLE_CACHE_MB: ${PRATTLE_CACHE_MB:-192}
    PRATTLE_DEVICE: ${PRATTLE_DEVICE:-auto}
  stop_grace_period: 20s
  depends_on:
    store: {condition: service_healthy}
    queue: {condition: service_healthy}
  healthcheck:
    test: [CMD-SHELL, 'find "$$PRATTLE_HEALTH_FILE" -mmin -1 | grep -q .']
    interval: 15s
    start_period: 1m

services:
  store:
    <<: *redis
    # Every write is on disk before it is acknowledged, and a full store refuses rather than evicts.
    command:
      [redis-server, --appendonly, "yes", --appendfsync, always, --save, "",
       --maxmemory, "${PRATTLE_STORE_MEMORY:-700mb}", --maxmemory-policy, noeviction]
    volumes: [models:/data]

  queue:
    <<: *redis
    # Seeds pass through here, so nothing is ever written to disk.
    command:
      [redis-server, --appendonly, "no", --save, "", --maxmemory, 64mb, --maxmemory-policy, noeviction]

  sync:
    <<: *prattle
    command: [prattle, sync, /corpora]
    volumes: [./corpora:/corpora:ro]
    restart: "no"
    cpu_shares: 128
    healthcheck: {disable: true}

  worker:
    <<: *prattle
    command: [prattle, worker]

  bot:
    <<: *prattle
    command: [prattle, bot]
    env_file: .env

volumes:
  models:
