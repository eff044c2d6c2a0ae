"""Which observation of the student's run a ladder shows."""

import ast
from collections.abc import Callable
from dataclasses import replace

from repairer.hints.bug import Bug
from repairer.hints.distrust import (
    looks_contrived,
    names_in,
    only_makes_up_for,
    sense,
    statement_at,
)
from repairer.hints.divergence import parting_step
from repairer.hints.examples import nearest_passing
from repairer.hints.ladder import example_of
from repairer.hints.observations import Observation, Run, Weight, how_it_ended, oddities
from repairer.hints.observations.base import call_text, listed, reads_input, sentences, variables_in
from repairer.hints.observations.crashes.interface import unmet_by_the_program
from repairer.hints.observations.operands import is_starting_value
from repairer.hints.observations.operations import describe_lookup
from repairer.hints.observations.origins import is_long
from repairer.hints.observations.passes import describe_updates
from repairer.hints.observations.statements import describe_part, describe_state, describe_step
from repairer.hints.recording import Call, Step
from repairer.hints.runs import Runs
from repairer.mistakes import UNKNOWN
from repairer.source.parsing import parse
from repairer.source.program import Function, read

_MOST_CALLS = 5
_ABOUT_A_POSITION = ("off_by_one", "wrong_index")
_LONGEST_CALL = 35  # characters; a longer one buries the question that follows
_MOST_RETRIES = 2  # each is a run, and a later test is longer to follow
_MOST_ORIGINS = 2  # as many as a comparison or a range has ends


def with_evidence(bug: Bug, runs: Runs, is_safe: Callable[[str], bool]) -> Bug:
    """On the smallest test whose run has something to show."""
    program, failure = read(bug.source), bug.example.outcome.failure if bug.example else None
    unmet = unmet_by_the_program(program, failure, runs.name_line) if program and failure else None
    if unmet and _is_sayable(unmet, is_safe):
        return _showing(bug, unmet)
    found = _on_the_example(bug, runs, is_safe)
    if found.observation and found.observation.is_thin:
        least = Weight.SUSPECT if found.observation.weight >= Weight.SUSPECT else Weight.PLAIN
        is_plain = found.observation.weight == Weight.PLAIN
        for example in bug.longer[:_MOST_RETRIES]:
            other = _on_the_example(replace(bug, example=example), runs, is_safe)
            seen = other.observation
            is_as_good = seen and not seen.is_thin and seen.weight >= least
            is_same_bug = other.line == found.line or (is_plain and not found.shape)
            if is_as_good and is_same_bug and is_safe(example_of(other)):
                return other
    return found


def _on_the_example(bug: Bug, runs: Runs, is_safe: Callable[[str], bool]) -> Bug:
    """A patched run may choose the moment, and only the student's own values are shown."""
    run = runs.watch(*bug.example) if bug.example and bug.mistake != "unwritten_function" else None
    if run is None:
        return _from_a_passing_test(bug, runs, is_safe) if bug.hidden_only else bug
    verdict = runs.verdict(bug.source)
    passing = nearest_passing(run.case, runs.cases, verdict) if verdict else None
    odd = [one for one in oddities(run) if _is_sayable(one, is_safe)]
    if bug.shape and bug.line and only_makes_up_for(odd, bug.line, run, runs):
        bug = bug.doubted()
    elif bug.shape and bug.line and looks_contrived(bug, bug.line, run, runs):
        bug = replace(bug.doubted(), suspect=None)
    if bug.shape and bug.line:
        seen = _beside_the_patch(bug.line, bug, run, odd, runs)
    else:
        usual = runs.watch(passing) if passing and odd else None
        seen = _with_no_sure_patch(bug, run, odd, oddities(usual) if usual else [])
    if seen is None or not _is_sayable(seen, is_safe):
        return bug
    if passing and seen.contrast:
        seen = seen._replace(prediction=seen.contrast)
    elif bug.shape or seen.weight > Weight.PLAIN:
        passing = None  # there is a better clue, and nothing would be asked about this one
    return replace(_showing(bug, seen), passing=passing, calls=_calls(run, is_safe))


def _showing(bug: Bug, seen: Observation) -> Bug:
    if bug.shape and seen.proves and seen.mistake != bug.mistake:
        bug = bug.doubted()  # the run knows better than the patch
    elif bug.shape and seen.proves and bug.error.label == "logic":
        bug = replace(bug, line=seen.node.lineno)  # and a second place would only distract
    bug = replace(bug, observation=seen)
    if bug.shape:
        return bug
    mistake = seen.mistake if seen.proves and bug.mistake == UNKNOWN else bug.mistake
    return replace(bug, line=seen.node.lineno if seen.is_placed else None, mistake=mistake)


def _from_a_passing_test(bug: Bug, runs: Runs, is_safe: Callable[[str], bool]) -> Bug:
    """With no failure to show, what nobody means may still happen on a test that passes."""
    case = next((one for one in runs.cases if not one.hidden), None)
    run = runs.watch(case) if case and not bug.line else None
    for seen in oddities(run) if run else ():
        if seen.weight == Weight.CERTAIN and _is_sayable(seen, is_safe):
            seen = seen._replace(facts=f"{seen.facts} That is on a test that passes.")
            return replace(bug, observation=seen._replace(prediction=""), line=seen.node.lineno)
    return bug


def _is_sayable(seen: Observation, is_safe: Callable[[str], bool]) -> bool:
    return all(map(is_safe, (seen.prediction, seen.contrast, seen.facts, seen.question, seen.idea)))


def _beside_the_patch(
    line: int, bug: Bug, run: Run, odd: list[Observation], runs: Runs
) -> Observation | None:
    """An oddity counts if it touches the patched line, or is one that the patch puts an end to."""
    statement = statement_at(run.program, line)
    if odd and run.outcome.result != "wrong" and odd[0].weight >= Weight.SUSPECT:
        return odd[0]
    patched = runs.watch_patched(run.case)
    lasting = {sense(one) for one in oddities(patched)} if patched and odd else set()
    lines = {line, *([statement.lineno] if statement else [])}
    for one in odd:
        is_cured = patched is not None and sense(one) not in lasting
        if one.weight == Weight.NOTABLE:
            if lines & one.lines and one.mistake in (bug.mistake, ""):
                return one
        elif (lines & one.lines and (is_cured or patched is None)) or (
            is_cured and (one.weight == Weight.CERTAIN or bug.omission)
        ):
            return one
    if statement is None:
        return None
    if bug.mistake == "wrong_block" and bug.row and bug.row.words[0] == "else":
        # The condition above it is not in question: what matters is when the branch runs.
        statement = next(iter(getattr(statement, "orelse", ())), statement)
    step = parting_step(run.recording, patched.recording if patched else None, statement)
    if bug.omission:
        return _where_code_is_missing(run, bug, statement, step)
    if step is None:
        return _why_not_reached(run, statement)
    return _at_the_patched_step(bug, run, step)


def _at_the_patched_step(bug: Bug, run: Run, step: Step) -> Observation | None:
    if bug.mistake in _ABOUT_A_POSITION and (seen := describe_lookup(run, step, bug.subject)):
        return seen
    seen = describe_step(run, step, is_at_fault=bug.shape == "changed")
    if seen is None:
        return None
    is_misplaced = bug.mistake == "wrong_block" and not hasattr(step.node, "body")
    if (is_misplaced or bug.mistake == "missing_loop") and run.recording.complete:
        return _how_often(run, step, seen)
    is_told = f"`{bug.subject}`" in seen.facts or isinstance(step.node, ast.For)
    part = "" if is_told else describe_part(run, step, bug.subject)
    is_far = is_long(run, step)  # in a few lines, the student sees that at a glance
    links = (_origin(run, step, bug.subject), _use(run, step)) if is_far else ()
    return seen._replace(facts=sentences(seen.facts, part, *links))


def _how_often(run: Run, step: Step, seen: Observation) -> Observation:
    statement, line = step.node, run.line(step.node)
    count = sum(one.node is statement for one in step.call.steps)
    work = statement.body[0] if isinstance(statement, ast.If) else statement
    if is_starting_value(statement) and step.changed and not step.loop:
        seen = seen._replace(
            question=f"What is left in `{step.changed[0]}` when the second pass begins?",
            idea=(
                f"How often should `{step.changed[0]}` start afresh? What decides how often {line}"
                " runs?"
            ),
            experiment="",
        )
    return seen._replace(
        prediction=(
            f"Trace it by hand. How many times should {run.code(work)} run, and how many times"
            " does it?"
        ),
        facts=sentences(f"{line} runs {'once' if count == 1 else f'{count} times'}.", seen.facts),
    )


def _use(run: Run, step: Step) -> str:
    """A value that is only stored says nothing, until it is seen where it is put to use."""
    value = step.node.value if isinstance(step.node, ast.Assign) and step.changed else None
    if value is None or not (isinstance(value, ast.Name) or not names_in(value)):
        return ""
    name, later = step.changed[0], step.call.steps[step.call.steps.index(step) + 1 :]
    uses = (one for one in reversed(later) if name in map(ast.unparse, one.values))
    last = next(uses, None) if run.recording.complete else None
    return f"`{name}` is last used on {run.line(last.node)}." if last else ""


def _origin(run: Run, step: Step, code: str) -> str:
    """A wrong use of a variable can often be mended just as well where it is worked out."""
    tree, origins = parse(code), []
    for name in variables_in(tree, step) if tree else ():
        node = getattr(run.source_of(name, step), "node", step.node)
        is_worked_out = isinstance(node, ast.Assign) and not is_starting_value(node)
        if is_worked_out and node is not step.node and not reads_input(run, node):
            origins.append(f"`{name}` comes from {run.line(node)}")
    return f"{listed(origins[-_MOST_ORIGINS:])}." if origins else ""


def _where_code_is_missing(
    run: Run, bug: Bug, statement: ast.stmt, step: Step | None
) -> Observation | None:
    if bug.after_block in ("for", "while"):
        around = (loop for loop in run.recording.loops if statement in ast.walk(loop.node))
        if loop := next(around, None):
            return describe_step(run, loop.head)
    seen = describe_state(run, step, statement.lineno) if step else None
    return seen or how_it_ended(run)


def _why_not_reached(run: Run, statement: ast.stmt) -> Observation | None:
    if isinstance(statement, Function | ast.ClassDef):
        return None
    for guard in run.program.ancestors(statement) if run.recording.complete else ():
        steps = run.recording.steps_at(guard)
        if steps and (seen := describe_step(run, steps[0])):
            return seen._replace(
                facts=f"{seen.facts} The run does not reach {run.line(statement)}."
            )
    return how_it_ended(run)


def _with_no_sure_patch(
    bug: Bug, run: Run, odd: list[Observation], usual: list[Observation]
) -> Observation | None:
    """What a passing test does too is no clue, unless nobody could mean it."""
    harmless = {(one.node, *sense(one)) for one in usual}
    odd = [x for x in odd if x.weight == Weight.CERTAIN or (x.node, *sense(x)) not in harmless]
    odd.sort(key=lambda one: (-one.weight, bug.suspect not in one.lines))
    if odd and is_long(run, run.recording.last):  # which is bound to have some dull variable
        odd = [one for one in odd if one.is_proof or one.weight == Weight.CERTAIN]
    if odd and (odd[0].weight >= Weight.SUSPECT or bug.suspect in odd[0].lines):
        return odd[0]
    statement = statement_at(run.program, bug.suspect) if bug.suspect else None
    is_lead = statement and _does_work(statement) and not _only_reads(run, statement)
    steps = run.recording.steps_at(statement) if statement and is_lead else []
    if steps and (seen := describe_updates(run, steps[-1]) or describe_step(run, steps[-1])):
        return seen
    ending = how_it_ended(run) if run.outcome.result == "wrong" else None
    is_unplaced = ending is not None and not ending.is_placed  # so much is bound to be notable
    return odd[0] if odd and not is_unplaced else ending


def _does_work(statement: ast.stmt) -> bool:
    """A contrived patch mostly bends a first value, the order of a loop, or a result."""
    if isinstance(statement, ast.For):
        return False
    value = getattr(statement, "value", None)
    hands_on = all(isinstance(x, ast.Name | ast.Constant) for x in getattr(value, "elts", [value]))
    return not (is_starting_value(statement) or (isinstance(statement, ast.Return) and hands_on))


def _only_reads(run: Run, statement: ast.stmt) -> bool:
    """Bending what is read can make up for any later mistake."""
    return isinstance(statement, ast.Assign) and reads_input(run, statement)


def _has_defaults(call: Call) -> bool:
    if isinstance(call.node, ast.Module):
        return False
    return any([*call.node.args.defaults, *call.node.args.kw_defaults])


def _calls(run: Run, is_safe: Callable[[str], bool]) -> str:
    """A native test's own words often hide its input in a fixture or a parameter."""
    calls = [call_text(call) for call in run.outer_calls if call.name]
    if (
        run.case.kind != "native"
        or not calls
        or any(call.strip("`") in run.outcome.statement for call in (calls[0], calls[-1]))
    ):
        return ""
    given = (call.arguments.get(name) for call in run.outer_calls for name in call.parameters)
    if any(value and value.type.endswith("Path") for value in given):  # which the test made up
        return ""
    if any(map(_has_defaults, run.outer_calls)):  # they would read as values that the test gave
        return ""
    if len(calls) > _MOST_CALLS:
        text = f"{listed([calls[0], '...', *calls[-2:]])}"
    else:
        text = ", then ".join(calls)
    return text if is_safe(text) and not all(len(x) > _LONGEST_CALL for x in calls) else ""
