# Tests every push. Builds the binaries, the npm package and the VS Code extension from it too, and
# drafts a release with them for a tag such as v0.1.0.
name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  GODOT_RELEASE: 4.6.3-stable

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            archive: linux.x86_64.zip
            godot: "Godot_*.x86_64"
          - os: windows-2025
            archive: win64.exe.zip
            godot: "Godot_*_console.exe"
          - os: macos-15
            archive: macos.universal.zip
            godot: Godot
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install Godot
        env:
          GH_TOKEN: ${{ github.token }}
          ARCHIVE: ${{ matrix.archive }}
          GODOT: ${{ matrix.godot }}
        run: |
          mkdir "$RUNNER_TEMP/godot" && cd "$RUNNER_TEMP/godot"
          gh release download "$GODOT_RELEASE" --repo godotengine/godot-builds --pattern "Godot_v${GODOT_RELEASE}_$ARCHIVE"
          unzip -q ./*.zip
          echo "GODOT_PATH=$RUNNER_TEMP/godot/$(find . -type f -name "$GODOT")" >>"$GITHUB_ENV"
      - name: Lint, and run every test
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run every test
        if: runner.os == 'macOS'
        run: cargo test --workspace --locked
      # The other tests make links and start shell scripts.
      - name: Run the crates' own tests, and debug a game
        if: runner.os == 'Windows'
        run: |
          cargo test --locked --workspace --exclude gdts-roundtrip --lib --bins
          cargo build --locked -p gdts-cli
          GDTS=target/debug/gdts.exe tools/test-debugger

  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, platform: linux-x64, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, platform: linux-arm64, target: aarch64-unknown-linux-gnu }
          - { os: windows-2025, platform: win32-x64, target: x86_64-pc-windows-msvc }
          - { os: macos-15, platform: darwin-arm64, target: aarch64-apple-darwin }
          - { os: macos-15, platform: darwin-x64, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      # The binary then needs neither a recent glibc nor Visual C++'s run-time library.
      RUSTFLAGS: ${{ !startsWith(matrix.platform, 'darwin') && '-C target-feature=+crt-static' || '' }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --release --locked -p gdts-cli --target "$TARGET"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/${{ matrix.target }}/release/gdts${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          pattern: "*-*64"
          path: ${{ runner.temp }}/binaries
      - if: github.ref_type == 'tag'
        run: echo "GDTS_VERSION=${GITHUB_REF_NAME#v}" >>"$GITHUB_ENV"
      - run: tools/package-release "$RUNNER_TEMP/binaries" release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: release

  install:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - name: Convert a game with the npm package
        working-directory: examples/coin-run
        run: |
          npm install --prefix . ../../release/gdts-*.tgz
          npx --no gdts migrate
          npx --no gdts build
          test -e node_modules/.gdignore

  release:
    if: github.ref_type == 'tag'
    needs: [test, install]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: release
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
