import pytest

from repairer.llm.text import closed_at_stop

FUNCTION = "```python\n# Test helper\ndef f():\n    print(1)\n"


@pytest.mark.parametrize(
    ("reply", "closed"),
    [
        (FUNCTION, FUNCTION),
        (FUNCTION + "\n# Test cases", FUNCTION + "```"),
        (FUNCTION + "print(f())\n# Test", FUNCTION + "```"),
        ("```python\nprint(1)", "```python\nprint(1)"),
    ],
)
def test_code_ends_where_example_calls_follow_a_definition(reply, closed):
    assert closed_at_stop(reply, ("\n# Test", "\nprint(")) == closed
