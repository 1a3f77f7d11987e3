# A tag vX.Y.Z drafts a release. Started by hand on a branch, this only builds and tests the binaries.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The binary carries native addons, so each is built and tested on its own system.
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-22.04, binary: cra }
          - { target: linux-arm64, runner: ubuntu-22.04-arm, binary: cra }
          - { target: macos-arm64, runner: macos-15, binary: cra }
          - { target: macos-x64, runner: macos-15-intel, binary: cra }
          - { target: windows-x64, runner: windows-2022, binary: cra.exe }
    env:
      TARGET: ${{ matrix.target }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Build
        run: deno task build
      - name: Check the version against the tag
        if: github.ref_type == 'tag'
        run: test "v$("dist/$BINARY" --version)" = "$GITHUB_REF_NAME"
      - name: Smoke test
        run: CRA_TEST_PROGRAM="dist/$BINARY" deno test -A --no-check tests/e2e/smoke.test.ts
      - name: Pack
        run: |
          mkdir packed
          cp LICENSE dist/
          cd dist
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../packed/cra-$TARGET.zip" "$BINARY" LICENSE
          else
            tar -czf "../packed/cra-$TARGET.tar.gz" "$BINARY" LICENSE
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: cra-${{ matrix.target }}
          path: packed/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Write the checksums
        run: sha256sum cra-* > SHA256SUMS
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes cra-* SHA256SUMS
