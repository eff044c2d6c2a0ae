"""Things to try on other data, where what was seen is more particular than its mistake."""

DIGITS_COMPARED = 'Try `"4" == 4` and `"10" < "9"`. Does Python treat digits in quotes as numbers?'
STRING_METHOD = 'Try `pet = "cat"`, then `pet.title()`, then `print(pet)`. Has `pet` changed?'
CAPITALS = 'Try `"Q" == "q"`. Is a capital the same letter to Python?'
FLOATS = "Try `print(1.1 + 2.2)`. Does a computer hold decimal fractions exactly?"
IDENTITY = "Try `mine = [7]`, `yours = [7]` and `mine is yours`. What does `is` ask?"
KEYS_TESTED = 'Try `"cat" in {"cat": 4}` and `4 in {"cat": 4}`. Where does `in` look?'
KEYS_LOOPED = (
    'Try `for thing in {"cat": 4}: print(thing)`. What does a loop over a dictionary give?'
)
KEY_STORED = 'Try `legs = {"cat": 4}`, `legs["cat"] = 3` and then `legs`. Where has the 4 gone?'
POSITION_FOUND = (
    'Try `"sun".find("s")` and `"sun".find("z")`, and then `bool(0)` and `bool(-1)`. Which of the'
    " two searches counts as true?"
)
DIVISION_TYPE = "Try `type(6 / 2)`. What kind of number does `/` give, even when it comes out even?"
KEYS_ORDERED = 'Try `max({"ant": 6, "cat": 4})`. Did the numbers play any part?'
STRIP = 'Try `"banana".strip("ab")`. Does it look for a word, or for single letters?'
FIRST_MATCH = "Try `[7, 9, 7].index(7)`. Can it ever tell you about the last item?"
APPEND = (
    "Try `ages = [9]`, `print(ages.append(7))` and `print(ages)`. What does `append` give back?"
)
REMAINDER = "Try `14 % 4` and `14 // 4`. What does each tell you about sharing 14 among 4?"
RANGE = "Try `list(range(3, 6))`. Where does a range start and stop?"
RANGE_STEP = "Try `list(range(2, 9, 3))`. What does the third number do?"
DIGITS_ADDED = 'Try `"4" + "5"` and `4 + 5`. Why do they differ?'
DIGITS_REPEATED = 'Try `"4" * 3` and `4 * 3`. Why do they differ?'
TRUTH_OF_TEXT = 'Try `bool("False")` and `bool("")`. Does Python read what the text says?'
