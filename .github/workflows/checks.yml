name: checks

on:
  push:
  pull_request:
  workflow_dispatch:
  workflow_call: # from monthly.yml
    inputs:
      step:
        description: One step of .ci/run, to run in place of the usual ones
        type: string

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}-${{ inputs.step }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # One check installs the kit by cloning this checkout.
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: bash .ci/run ${STEP:+"$STEP"}
        env:
          STEP: ${{ inputs.step }}
