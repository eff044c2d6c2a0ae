#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the grader's image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
venv=$source/../venv

if ! python3 -c 'import ensurepip' 2>/dev/null; then
    apt-get update
    apt-get install -y python3-venv
fi
python3 -m venv "$venv"
# Add the course's own packages here. A git+https:// URL can take the place of the wheel.
"$venv/bin/pip" install --no-cache-dir gradescope-utils "$source"/repairer-*.whl
