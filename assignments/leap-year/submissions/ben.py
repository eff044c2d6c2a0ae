year = input()
leap = year % 4 == 0
if year % 100 == 0:
    leap = year % 400 == 0

if leap:
    print(year, "is a leap year")
else:
    print(year, "is not a leap year")
