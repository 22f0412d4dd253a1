# Tests the course site in browsers, then publishes it. See docs/site.md.
name: pages

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

jobs:
  build:
    # A push publishes only from the default branch, and only once Pages is turned on.
    if: >-
      github.event_name == 'workflow_dispatch' ||
      (github.event.repository.has_pages && github.ref_name == github.event.repository.default_branch)
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12" # the browser's version, which can compile the site
      - name: Fetch Pyodide for the tests
        run: >-
          curl --fail --location --retry 3 --output "$RUNNER_TEMP/pyodide.tar.bz2"
          https://github.com/pyodide/pyodide/releases/download/0.27.7/pyodide-0.27.7.tar.bz2
      - run: PYODIDE="$RUNNER_TEMP/pyodide.tar.bz2" bash .ci/run site
      - run: make site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v5
