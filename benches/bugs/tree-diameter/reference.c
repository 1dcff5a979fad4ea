#include <stdio.h>

static int degree[100001], neighbour[100001], weight[100001];
static long long depth[100001];

// Peels off leaves. The xor of a leaf's neighbours, and of its weights, is its one edge.
int main(void) {
    int t, n, u, v, w;
    scanf("%d", &t);
    while (t-- && scanf("%d", &n) == 1) {
        for (int i = 1; i <= n; i++) depth[i] = degree[i] = neighbour[i] = weight[i] = 0;
        for (int i = 1; i < n && scanf("%d %d %d", &u, &v, &w) == 3; i++) {
            degree[u]++, neighbour[u] ^= v, weight[u] ^= w;
            degree[v]++, neighbour[v] ^= u, weight[v] ^= w;
        }
        long long best = 0;
        for (int i = 2; i <= n; i++)
            for (u = i; u != 1 && degree[u] == 1; u = v) {
                v = neighbour[u];
                degree[u] = 0, degree[v]--, neighbour[v] ^= u, weight[v] ^= weight[u];
                long long branch = depth[u] + weight[u];
                if (depth[v] + branch > best) best = depth[v] + branch;
                if (branch > depth[v]) depth[v] = branch;
            }
        printf("%lld\n", best);
    }
}
