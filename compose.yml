# Credentials come from `citewarden setup`, through the shared volume, or from a `.env` file beside this one.
x-citewarden: &citewarden
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    REDIS_URL: redis://redis:6379
  volumes:
    - credentials:/data
  depends_on:
    redis:
      condition: service_healthy

services:
  web:
    <<: *citewarden
    command: web
    ports:
      - "127.0.0.1:8000:8000"  # for a proxy that adds TLS

  worker:
    <<: *citewarden
    command: worker
    stop_grace_period: 30s
    healthcheck:
      disable: true
    deploy:
      replicas: 2

  redis:
    image: redis:7.2
    restart: unless-stopped
    command: redis-server --appendonly yes --maxmemory 1gb --maxmemory-policy noeviction
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  credentials:
  redis:
