# A trainer, its queue, and workers with emulators. This file has not been run.
#
#   export TAPWRIGHT_QUEUE_PASSWORD=$(openssl rand -hex 24)
#   docker compose -f docs/compose.yaml up --scale worker=4
#
# It needs Linux with KVM, and in the folder above: tasks.toml, an Android SDK with the emulator and a system image in
# sdk/, and in avd/ an AVD named Pixel_6 that was made from it and has a quick-boot snapshot.
# Workers on other machines need the queue's port published, which should then have TLS.

x-tapwright: &tapwright
  build:
    context: ..
    dockerfile_inline: |
      FROM rust:1.95-bookworm AS build
      COPY Cargo.toml Cargo.lock /source/
      COPY crates /source/crates
      COPY web /source/web
      COPY tests /source/tests
      RUN cargo install --locked --path /source/crates/cli --root /built
      FROM debian:bookworm-slim
      RUN apt-get update && apt-get install --yes --no-install-recommends \
          ca-certificates libgl1 libnss3 libpulse0 libx11-xcb1 libxcursor1 libxdamage1 libxi6 libxkbfile1 libxtst6
      COPY --from=build /built/bin/tapwright /usr/local/bin/
      ENTRYPOINT ["tapwright"]
  depends_on:
    queue: { condition: service_healthy }
  # Time to finish the jobs under way, and to save.
  stop_grace_period: 10m

services:
  queue:
    image: valkey/valkey:8
    command: [valkey-server, --save, "", --requirepass, "${TAPWRIGHT_QUEUE_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${TAPWRIGHT_QUEUE_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 2s
    restart: unless-stopped

  trainer:
    <<: *tapwright
    command: train rl --config quick --policy nano --tasks /tasks.toml --queue redis://queue --out /runs/many --resume
    environment:
      TAPWRIGHT_QUEUE_PASSWORD: ${TAPWRIGHT_QUEUE_PASSWORD:?}
    volumes: [../tasks.toml:/tasks.toml:ro, ../runs:/runs]
    restart: on-failure:3

  worker:
    <<: *tapwright
    command: worker --queue redis://queue --pool avd:Pixel_6 --count 16
    environment:
      TAPWRIGHT_QUEUE_PASSWORD: ${TAPWRIGHT_QUEUE_PASSWORD:?}
      ANDROID_HOME: /sdk
      ANDROID_AVD_HOME: /avd
    volumes: [../sdk:/sdk:ro, ../avd:/avd]
    devices: [/dev/kvm]
    restart: on-failure:3
