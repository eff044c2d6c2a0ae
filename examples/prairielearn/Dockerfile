# PrairieLearn's stock Python grader, with hints. Build it in a folder that also holds the wheel,
# and name the image under `externalGradingOptions` in the question's info.json.
FROM prairielearn/grader-python
COPY repairer-*.whl /tmp/
# An environment of its own, so that the grader's packages stay as they are.
RUN uv venv --python /venv/bin/python /repairer && uv pip install --python /repairer /tmp/repairer-*.whl
COPY --chmod=755 run-with-hints.sh /
ENTRYPOINT ["/run-with-hints.sh"]
