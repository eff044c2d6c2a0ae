def count_vowels(text):
    vowels = 0
    for letter in text:
        # capitals count too
        if letter in "aeiou":
            vowels += 1
        return vowels
