# This file has not been run by its authors. It takes the tokens and keys from .env.
x-copydesk: &copydesk
  build: .
  env_file: .env
  environment:
    REDIS_URL: redis://redis:6379/0
    PORT: "8080"
  depends_on:
    redis: { condition: service_healthy }
  restart: unless-stopped
  stop_grace_period: 30s

services:
  serve:
    <<: *copydesk
    ports: ["127.0.0.1:8080:8080"]
  worker:
    <<: *copydesk
    command: copydesk worker
  redis:
    image: redis:8
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes: ["redis:/data"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep PONG"]
      interval: 2s

volumes:
  redis:
