# Goes in .github/workflows/ of a repository that holds largest.py, and in tests/ the files of
# testsuites/largest.
name: Tests and hints
on: push
permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Run the tests
        run: |
          pip install pytest
          python -m pytest tests
      - name: Give a hint
        if: failure()
        continue-on-error: true
        timeout-minutes: 4
        env:
          # A git+https:// URL or a wheel's path. By default, a wheel kept in .github/.
          REPAIRER: ${{ vars.REPAIRER }}
        run: |
          pip install "${REPAIRER:-$(echo .github/repairer-*.whl)}"
          repair hook github largest.py --tests tests
