def count_vowels(word):
    found = []
    for i in range(len(word)):
        if word[i] in "aeiouAEIOU":
            found.append(word[i])
    return len(found)
