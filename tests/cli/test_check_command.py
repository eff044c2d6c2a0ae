import socket

RIGHT = "n = int(input())\nprint(n * 2)\n"
SETUP = ("--tests", "tests", "--reference", "solution.py")


def test_a_sound_set_up(course):
    course.write({"solution.py": RIGHT})

    done = course.run("check", *SETUP)

    assert done.returncode == 0
    assert "passes 3 of 3" in done.stdout
    assert "The set-up works." in done.stdout


def test_a_test_that_the_reference_fails_is_reported_and_set_aside(course):
    course.write({"solution.py": RIGHT, "student.py": RIGHT.replace("2)", "2")})
    course.write({"tests/9.in": "9\n", "tests/9.out": "Segmentation fault\n"})

    code, checkup = course.record("check", *SETUP)
    _, record = course.record("student.py", *SETUP)

    (failing,) = checkup["failing"]
    assert code == 1
    assert "Segmentation fault" in failing["cause"]
    assert (record["status"], record["set_aside"]) == ("repaired", [failing["test"]])
    assert record["tests"]["total"] == 3


def test_the_treatment_of_prompts_is_inferred_from_the_reference(course):
    asking = RIGHT.replace("input()", "input('Number: ')")
    course.write({"solution.py": asking, "student.py": asking.replace("Number", "n")})

    code, checkup = course.record("check", *SETUP)

    assert (code, checkup["comparison"]) == (0, "lines, input() prompts absent")
    assert course.record("student.py", *SETUP)[1]["status"] == "already_correct"


def test_flaky_tests_are_reported(course):
    coin = (
        "import os, pytest, student\n"
        "@pytest.mark.parametrize('toss', range(40))\n"
        "def test_coin(toss):\n"
        "    assert os.urandom(1)[0] % 2\n"
    )
    course.write({"solution.py": "x = 1\n", "coin/test_coin.py": coin})

    code, checkup = course.record("check", "--tests", "coin", "--reference", "solution.py")

    assert code == 1
    assert checkup["flaky"]


def test_a_wrong_variant_that_the_tests_let_through_is_shown(course):
    course.write({"solution.py": "n = int(input())\nprint(n * 2 if n != 4 else 0)\n"})

    code, checkup = course.record("check", *SETUP)

    assert code == 0
    assert checkup["gaps"]
    assert all(gap["counterexample"]["input"].strip() not in "135" for gap in checkup["gaps"])


def test_a_server_that_does_not_answer_is_a_problem(course):
    course.write({"solution.py": RIGHT})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        code, checkup = course.record("check", *SETUP, "--base-url", f"http://{address}/v1")

    assert code == 1
    assert address in checkup["model_error"]


def test_a_test_that_asserts_nothing_shows_as_a_gap(course):
    tests = (
        "from student import labels\n"
        "def test_each():\n"
        "    for name, tag in zip('ab', labels(['a', 'b'])):\n"
        "        assert tag == '#' + name\n"
        "def test_hidden_type():\n"
        "    assert isinstance(labels([]), list)\n"
    )
    solution = "def labels(names):\n    names = list(names)\n    return ['#' + n for n in names]\n"
    course.write({"solution.py": solution, "unit/test_labels.py": tests})

    _, checkup = course.record("check", "--tests", "unit", *SETUP[2:], "--effort", "quick")

    assert checkup["visible"] == ["test_each"]
    assert "+    return []" in checkup["gaps"][0]["diff"]
    assert checkup["gaps"][0]["counterexample"] == {
        "input": "labels(['a', 'b'])",
        "expected": "['#a', '#b']",
        "actual": "[]",
    }
