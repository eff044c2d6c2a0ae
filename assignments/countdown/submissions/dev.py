seconds = int(input())
for i in range(seconds):
    print(seconds - i)
print(“Lift off!”)
