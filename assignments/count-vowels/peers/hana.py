def count_vowels(s):
    total = 0
    for vowel in "aeiouAEIOU":
        total = total + s.count(vowel)
    return total
