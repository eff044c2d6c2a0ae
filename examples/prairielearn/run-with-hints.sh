#!/usr/bin/env bash
# Runs the stock grader and then adds a hint. The variables are for trying it outside its image.
job=${JOB:-/grade}

# The stock grader moves these away. Only root can enter the copy, and programs run as `ag`.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R "$job"/{student,tests,data} "$copy"
if [[ -d $job/serverFilesCourse ]]; then
    cp -Rn "$job/serverFilesCourse/." "$copy/tests"
fi

"${STOCK_GRADER:-/python_autograder/run.sh}"

programs=("$copy"/student/*.{py,ipynb})
for program in "${programs[@]}"; do
    if [[ -f $program ]]; then
        "${REPAIR:-/repairer/bin/repair}" hook prairielearn "$program" --tests "$copy/tests" \
            --results "$job/results/results.json" --python "${GRADER_PYTHON:-/venv/bin/python}" "$@"
        break
    fi
done
exit 0
