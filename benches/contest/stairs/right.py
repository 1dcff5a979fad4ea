MOD = 998244353
n, k = map(int, input().split())
s = input()
ways = [1] + [0] * n
window = 1
for i in range(1, n + 1):
    if s[i - 1] == ".":
        ways[i] = window % MOD  # bug:  % MOD =>
    window += ways[i]
    if i >= k:  # bug: >= => >
        window -= ways[i - k]
print(ways[n])  # bug: ways[n] => ways[k]
