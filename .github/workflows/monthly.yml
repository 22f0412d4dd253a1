# Finds a dependency's breaking release before a class does.
# GitHub turns off a workflow that has a schedule in a fork, and after 60 days with no commit.
# So the schedule is here, where that cannot stop the checks on pushes.
name: monthly

on:
  schedule:
    - cron: "17 5 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  releases:
    uses: ./.github/workflows/checks.yml

  pre-releases:
    uses: ./.github/workflows/checks.yml
    with:
      step: prerelease
