name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Test on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # The runner's image has Miniconda, and the services come from conda-forge.
      - name: Install micromamba
        if: runner.os == 'Linux'
        run: |
          "$CONDA/bin/conda" create --quiet --yes --prefix "$RUNNER_TEMP/mamba" --override-channels --channel conda-forge micromamba
          sudo ln -s "$RUNNER_TEMP/mamba/bin/micromamba" /usr/local/bin/micromamba
      - name: Allow the sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run everything
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run the demo, and the tests that need no Linux
        if: runner.os != 'Linux'
        run: .ci/portable
