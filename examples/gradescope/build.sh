#!/usr/bin/env bash
# Builds autograder.zip in the working folder: this grader, its assignment and repairer's wheel.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
project=$here/../..
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

cp -R "$here"/{setup.sh,run_autograder,run_tests.py,tests} "$stage"
mkdir "$stage/assignment"
cp "$project"/assignments/largest/{assignment.toml,statement.txt,reference.py} "$stage/assignment"
python3 -m pip wheel --quiet --no-deps --wheel-dir "$stage" "$project"
python3 -m zipfile --create autograder.zip "$stage"/*
