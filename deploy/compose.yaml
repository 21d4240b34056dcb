# Copy jackaroo.env to .env, fill in that and nginx.conf, then: docker compose -f deploy/compose.yaml up -d --build
# nginx shares the host's network, so that it sees visitors' addresses and reads the same nginx.conf as with systemd.
name: jackaroo

x-site: &site
  build: {context: .., dockerfile: deploy/Dockerfile}
  env_file: .env
  environment:
    DATABASE_URL: postgresql://jackaroo@postgresql/jackaroo
    PGPASSWORD: ${POSTGRES_PASSWORD:?}  # Apart from the address, so that it may hold any character.
    REDIS_URL: redis://redis:6379/0
  volumes: [data:/data]
  restart: unless-stopped

x-web: &web
  <<: *site
  command: jackaroo web --host 0.0.0.0 --port 8000
  ulimits: {nofile: 65536}
  depends_on:
    postgresql: {condition: service_healthy}
    redis: {condition: service_started}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/ready')"]
    interval: 5s
    start_period: 60s

x-celery: &celery
  <<: *site
  depends_on:
    web-1: {condition: service_healthy}  # It has migrated.

services:
  web-1:
    <<: *web
    ports: ["127.0.0.1:8001:8000"]
  web-2:
    <<: *web
    ports: ["127.0.0.1:8002:8000"]
  worker:
    <<: *celery
    command: celery --quiet -A jackaroo_site worker --queues=celery --concurrency=2
  bots:
    <<: *celery
    command: celery --quiet -A jackaroo_site worker --queues=bots --concurrency=1
  coach:
    <<: *celery
    command: celery --quiet -A jackaroo_site worker --queues=coach --concurrency=1
  outbox:
    <<: *celery
    command: celery --quiet -A jackaroo_site worker --queues=outbox --pool=threads --concurrency=4
  beat:
    <<: *celery
    command: celery --quiet -A jackaroo_site beat

  postgresql:
    image: postgres:15
    # By default it would log a failed statement or row, and so perhaps a hand.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: jackaroo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U jackaroo
      interval: 2s
      start_period: 60s
    volumes: [postgresql:/var/lib/postgresql/data]
    restart: unless-stopped
  redis:
    image: redis:7
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
  nginx:
    image: nginx:stable
    network_mode: host
    ulimits: {nofile: 65536}
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./nginx-main.conf:/etc/nginx/nginx.conf:ro
      - /etc/letsencrypt:/etc/letsencrypt:ro
      - /var/www/html:/var/www/html:ro
    restart: unless-stopped

volumes:
  data:
  postgresql:
