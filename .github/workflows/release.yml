# Builds the program for each platform when a version is tagged, and drafts a release of the archives.
name: release

on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, program: marid.exe }
          - { runner: macos-latest, target: aarch64-apple-darwin, program: marid }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, program: marid }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, program: marid }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: target/release/${{ matrix.program }}
      # Players should not have to install Microsoft's C runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && RUSTUP_TOOLCHAIN=stable .ci/pgo
      - name: Check that it searches the pinned trees
        run: .ci/bench "$PROGRAM"
      - run: .ci/package "$PROGRAM" ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            target/packages/*.zip
            target/packages/*.tar.gz

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes marid-*
