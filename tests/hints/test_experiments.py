"""Every experiment that a hint suggests is typed into a shell, as a student would."""

import importlib.util
import keyword
import re

import pytest

from repairer.hints.observations import experiments
from repairer.mistakes import KINDS

EXPERIMENTS = {name: kind.experiment for name, kind in KINDS.items() if kind.experiment}
EXPERIMENTS |= {name: text for name, text in vars(experiments).items() if name.isupper()}


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_runs_and_fails_only_where_it_says_so(name, tmp_path, monkeypatch):
    text = EXPERIMENTS[name]
    if "numpy" in text and importlib.util.find_spec("numpy") is None:
        pytest.skip("numpy is not installed")
    monkeypatch.chdir(tmp_path)
    steps = text.rpartition(". ")[0] if text.endswith("?") else text  # the question only mentions
    pieces = re.findall(r"`([^`]+)`", steps)
    lines = [one for one in pieces if not keyword.iskeyword(one)]  # only mentioned
    names, errors = {"input": lambda prompt="": print(prompt)}, []
    for line in lines:
        code = compile(line + "\n", name, "single")
        try:
            exec(code, names)
        except Exception as error:
            errors.append(error)
    assert lines
    assert bool(errors) == bool(re.search(r"\berror\b", text)), errors
