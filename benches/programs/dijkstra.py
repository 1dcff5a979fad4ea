"""Prints the distance from the first node to the last, and the sum of all distances."""

import heapq
import sys


def main() -> None:
    numbers = iter(map(int, sys.stdin.read().split()))
    nodes, edges = next(numbers), next(numbers)
    roads: "list[list[tuple[int, int]]]" = [[] for _ in range(nodes + 1)]
    for _ in range(edges):
        one, other, length = next(numbers), next(numbers), next(numbers)
        roads[one].append((other, length))
        roads[other].append((one, length))
    distances = [-1] * (nodes + 1)
    queue = [(0, 1)]
    while queue:
        distance, node = heapq.heappop(queue)
        if distances[node] >= 0:
            continue
        distances[node] = distance
        for neighbour, length in roads[node]:
            heapq.heappush(queue, (distance + length, neighbour))
    print(distances[nodes], sum(distance for distance in distances if distance > 0))


main()
