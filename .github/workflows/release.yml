# Builds the binary for Linux and macOS for each version tag, and creates a draft release with the archives.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Hold the tag to the version and the changelog
        run: |
          grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          grep -qxF "## ${GITHUB_REF_NAME#v}" CHANGELOG.md
      - run: rustup toolchain install 1.100 --profile minimal --target "$TARGET"
      - run: cargo +1.100 build --release --locked --package acp-understudy --target "$TARGET"
      - name: Pack
        run: |
          name=understudy-$GITHUB_REF_NAME-$TARGET
          mkdir "$name"
          cp "target/$TARGET/release/understudy" README.md LICENSE CHANGELOG.md "$name"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: understudy-*.tar.gz

  draft:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum understudy-*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." understudy-*.tar.gz SHA256SUMS
