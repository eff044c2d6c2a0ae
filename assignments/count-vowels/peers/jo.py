def count_vowels(text):
    return text.count("a") + text.count("e")
