def largest(numbers):
    if numbers == []:
        return None
    top = numbers[0]
    i = 1
    while i <= len(numbers):
        if numbers[i] > top:
            top = numbers[i]
        i += 1
    return top
