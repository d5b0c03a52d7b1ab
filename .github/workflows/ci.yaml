name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    # Debian has a package of every program that the tests need.
    container:
      image: python:${{ matrix.python }}-trixie
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Install the system programs
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends \
            caddy chromium docker-compose fonts-dejavu-core haproxy nginx valkey-server
      - name: Test
        env:
          NO_SKIPS: 1
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          make test

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    defaults:
      run:
        working-directory: deploy
    steps:
      - uses: actions/checkout@v5
      - name: Build the image, and wait until it is healthy
        run: docker compose up --build --wait
      - name: Fetch the website
        run: curl --fail --silent --show-error http://localhost:8080/
      - name: Stop it cleanly
        run: |
          docker compose stop
          test "$(docker compose ps --all --format '{{.ExitCode}}')" = 0
