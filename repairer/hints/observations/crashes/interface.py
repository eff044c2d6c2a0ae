"""A test's own line fails, because a function or a class is not what it expects.

None of the program need have run by then, so these rest on its text and the error alone.
"""

import ast
import re
from collections.abc import Callable

from repairer.analysis.spelling import close_names
from repairer.core.verdict import Failure
from repairer.hints.observations.base import Observation, Weight, counted, listed, targets
from repairer.hints.observations.crashes.arguments import function_named_in, misfit
from repairer.hints.observations.crashes.site import SPELLING
from repairer.source.program import Function, Program

_NO_MEMBER = re.compile(r"(\w+)'(?: object|>)? (?:has no|does not have the) attribute '(\w+)'")
_MOST_MEMBERS = 6


def unmet_by_the_program(
    program: Program, failure: Failure, name_line: Callable[[int], str]
) -> Observation | None:
    if failure.lines:
        return None
    if "TypeError" in failure.classes and "not callable" in failure.message:
        return _hidden_method(program, name_line)
    if "TypeError" in failure.classes:
        return _call(program, failure.message, name_line) or _special(program, failure.message)
    found = _NO_MEMBER.search(failure.message) if "AttributeError" in failure.classes else None
    classes = (one for one in program.statements if isinstance(one, ast.ClassDef))
    owner = next((one for one in classes if found and one.name == found[1]), None)
    return _member(owner, found[2], name_line) if owner and found else None


def _call(program: Program, message: str, name_line: Callable[[int], str]) -> Observation | None:
    function = function_named_in(program, message)
    if function is None:
        return None
    if keyword := re.search(r"unexpected keyword argument '(\w+)'", message):
        found = misfit(program, function, f"The test's call names `{keyword[1]}`", name_line)
        return found._replace(
            prediction=f"Under which names do you expect `{function.name}` to get its values?",
            question="Which of your parameters is that meant to be?",
        )
    if count := re.search(r"but (\d+) (?:was|were) given", message):
        is_method = isinstance(program.parent[function], ast.ClassDef)
        given = counted(int(count[1]) - (is_method and not function.decorator_list), "argument")
    elif left := re.search(r"missing \d+ .*?: (.*)", message):
        given = "nothing for " + left[1].replace("'", "`")
    else:
        return None
    return misfit(program, function, f"The test's call gives {given}", name_line)


def _special(program: Program, message: str) -> Observation | None:
    """A method that Python calls by itself is misspelt, or gives back the wrong thing."""
    for method in (one for one in program.statements if isinstance(one, Function)):
        owner, name = getattr(program.parent[method], "name", ""), method.name
        is_near = name.strip("_").lower() in ("init", "int", "innit")
        if is_near and message.startswith(f"{owner}() takes no arguments"):
            return Observation(
                method,
                f"Which method do you expect to get the values that are given to `{owner}`?",
                f"Python finds no constructor in `{owner}`, and never runs `{name}`.",
                "Under which name does it look for one?",
                mistake="wrong_special_method",
                weight=Weight.CERTAIN,
            )
        if message.startswith(f"{name} returned non-string"):
            return Observation(
                method,
                f"What do you expect Python to get back from `{name}`?",
                f"Python calls `{name}`, and does not get a string back.",
                "What does that method return?",
                f"`{name}` has to hand back its text as one string, and printing does not do that."
                " How could yours build that string and give it back?",
                weight=Weight.CERTAIN,
            )
    return None


def _hidden_method(program: Program, name_line: Callable[[int], str]) -> Observation | None:
    for owner in (one for one in program.statements if isinstance(one, ast.ClassDef)):
        methods = {
            x.name: x for x in owner.body if isinstance(x, Function) and not x.decorator_list
        }
        for statement, target in _stores(owner):
            if method := methods.get(getattr(target, "attr", "")):
                return Observation(
                    statement,
                    f"What do you expect an object's `{method.name}` to stand for?",
                    f"{name_line(statement.lineno)} stores a value under the name `{method.name}`,"
                    f" and {name_line(method.lineno)} gives that name to a method.",
                    "Which of the two does the test get?",
                    "An object has only one thing under each name, so the value hides the method"
                    f" `{method.name}`. Which of the two could go by another name?",
                    weight=Weight.CERTAIN,
                    related=(method,),
                )
    return None


def _stores(owner: ast.ClassDef) -> list[tuple[ast.stmt, ast.expr]]:
    statements = [one for one in ast.walk(owner) if isinstance(one, ast.stmt)]
    return [(one, target) for one in statements for target in targets(one)]


def _member(owner: ast.ClassDef, name: str, name_line: Callable[[int], str]) -> Observation:
    stores = _stores(owner)
    members: dict[str, ast.stmt] = {x.name: x for x in owner.body if isinstance(x, Function)}
    members |= {x.attr: one for one, x in reversed(stores) if isinstance(x, ast.Attribute)}
    found = Observation(
        owner,
        f"Where do you expect an object of `{owner.name}` to get its `{name}`?",
        f"The test asks for `{name}`, and `{owner.name}` has none.",
        "Which line was meant to provide it?",
        f"What does the task say that `{name}` is, and where in a class does such a thing go?",
        weight=Weight.CERTAIN,
        is_proof=False,
        is_placed=False,
    )
    if plain := next((one for one, x in stores if getattr(x, "id", "") == name), None):
        question = f"Does {name_line(plain.lineno)} store anything in the object?"
        found = found._replace(question=question, idea="", mistake="missing_self")
        return found._replace(node=plain, is_placed=True)
    if name in members:
        question = f"Has {name_line(members[name].lineno)} run by then? What was to make it run?"
        found = found._replace(question=question, idea="", mistake="attribute_not_set")
        return found._replace(node=members[name], is_placed=True)
    if close := close_names(name, members):
        facts = f"{found.facts} The nearest that it has is `{close[0]}`."
        found = found._replace(facts=facts, question=SPELLING[0], idea=SPELLING[1])
        return found._replace(node=members[close[0]], is_placed=True)
    own = listed([f"`{one}`" for one in members if not one.startswith("__")][:_MOST_MEMBERS])
    return found._replace(facts=f"{found.facts} It defines {own}.") if own else found
