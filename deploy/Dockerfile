# From the checkout: docker build -f deploy/Dockerfile -t fleet-crawler .
FROM python:3.13-slim-trixie AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/crawler \
    && /opt/crawler/bin/pip install --no-cache-dir --constraint requirements.txt ".[alerts,browser,map,parquet,postgresql,mongodb]"

FROM python:3.13-slim-trixie
# With --build-arg BROWSER= the image is smaller, and cannot render shops that need JavaScript.
ARG BROWSER=chromium
# Debian's versions move with its security updates, and BROWSER may be empty.
# hadolint ignore=DL3008,SC2086
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini $BROWSER \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data crawler
COPY --from=build /opt/crawler /opt/crawler
COPY deploy/entrypoint deploy/probe /usr/local/bin/
ENV PATH=/opt/crawler/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    CRAWLER_PROFILE=cluster \
    CRAWLER_DATA_DIR=/data \
    CRAWLER_LIVENESS_FILE=/tmp/alive
USER 10001
WORKDIR /data
HEALTHCHECK --interval=20s --timeout=5s --start-period=60s CMD ["probe"]
# tini collects the children that a crashed browser leaves behind.
ENTRYPOINT ["tini", "--", "entrypoint"]
