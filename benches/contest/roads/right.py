from heapq import heappop, heappush

INF = 10**18  # bug: 18 => 10
n, m = map(int, input().split())
roads: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v, w = map(int, input().split())
    roads[u].append((v, w))
    roads[v].append((u, w))
best = [INF] * (n + 1)
best[1] = 0
heap = [(0, 1)]
while heap:
    length, town = heappop(heap)
    if length > best[town]:
        continue  # bug: continue => break
    for other, w in roads[town]:
        if length + w < best[other]:
            best[other] = length + w
            heappush(heap, (length + w, other))  # bug: length + w => w
print(-1 if best[n] == INF else best[n])
