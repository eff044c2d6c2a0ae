def count_vowels(text):
    n = 0
    for c in text.lower():
        if c in 'aeiou':
            n = n + 1
    print(n)
