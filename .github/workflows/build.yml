# Builds a wheel, the command and the C library for each system. It has not been run yet.
name: build

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      # On Linux it builds in a manylinux container, so that the wheel runs on older systems too.
      - uses: pypa/cibuildwheel@v3.1.4
        env:
          CIBW_BUILD: cp311-*
          CIBW_SKIP: "*musllinux*"
          CIBW_ARCHS: auto64
          CIBW_BEFORE_ALL_LINUX: curl -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          CIBW_BEFORE_ALL: rustup update stable
          CIBW_ENVIRONMENT_LINUX: PATH=$HOME/.cargo/bin:$PATH
          CIBW_ENVIRONMENT_MACOS: MACOSX_DEPLOYMENT_TARGET=11.0
          CIBW_TEST_COMMAND: reflexa export lib:reflexive/agent -o agent.fmu
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheelhouse/*.whl

  binaries:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --locked --release --workspace
      - run: target/release/reflexa run lib:reflexive/audience
      # An archive keeps the command executable, which a bare artifact does not.
      - run: |
          mkdir -p dist/reflexa
          cp -r LICENSE-* bindings/c/include bindings/csharp dist/reflexa
          find target/release -maxdepth 1 -type f \( -name reflexa -o -name reflexa.exe -o -name '*reflexa_c.*' \) \
            ! -name '*.d' -exec cp {} dist/reflexa \;
          tar -czf dist/reflexa.tar.gz -C dist reflexa
      - uses: actions/upload-artifact@v4
        with:
          name: binaries-${{ matrix.os }}
          path: dist/reflexa.tar.gz
