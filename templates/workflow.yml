name: Proofpress

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  review:
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    outputs:
      site: ${{ steps.upload.outputs.artifact_id }}
    defaults:
      run:
        shell: bash
        working-directory: $project
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: leanprover/lean-action@v1
        with:
          lake-package-directory: $project
          auto-config: false
          build: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Proofpress
        env:
          SOURCE: $source
        run: pip install "${SOURCE:?Set the repository variable PROOFPRESS_SOURCE to what pip should install}"
      - name: Build the site
        run: proofpress build$options
      - id: upload
        if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
        uses: actions/upload-pages-artifact@v3
        with:
          path: $site
      # A pull request fails only on what it makes worse. The default branch fails until the review is complete.
      - name: Check the review
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: proofpress check$options --format markdown ${BASE:+--since "$BASE"} | tee -a "$GITHUB_STEP_SUMMARY"

  # An unfinished review is published too.
  publish:
    needs: review
    if: ${{ !cancelled() && needs.review.outputs.site != '' }}
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
