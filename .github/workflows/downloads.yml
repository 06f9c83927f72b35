# Builds the templates and the authors' archives, each on its own system. It has been checked with
# actionlint, and has never been run.
name: Downloads

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PYTHONPATH: scripts

jobs:
  template:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04 }
          - { system: web, runner: ubuntu-24.04 }
          - { system: windows, runner: windows-2025 }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/tools
        with:
          system: ${{ matrix.system }}
      - run: python3 -B -m templates template ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/templates/${{ matrix.system }}

  archive:
    needs: template
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04 }
          - { system: windows, runner: windows-2025 }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/tools
        with:
          system: ${{ matrix.system }}
      - uses: actions/download-artifact@v5
        with:
          pattern: "{linux,web,windows,macos}"
          path: target/templates
      - run: python3 -B -m templates dist ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: footlight-${{ matrix.system }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
