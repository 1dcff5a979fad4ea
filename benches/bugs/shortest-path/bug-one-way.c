// Bug: edges are stored in one direction.
#include <stdio.h>

static const long long FAR = 1e18;
static long long edge[301][301], distance[301];
static int done[301];

int main(void) {
    int n, m, u, v, w;
    scanf("%d %d", &n, &m);
    while (m-- && scanf("%d %d %d", &u, &v, &w) == 3)
        if (!edge[u][v] || w < edge[u][v]) edge[u][v] = w;
    for (v = 0; v <= n; v++) distance[v] = v == 1 ? 0 : FAR;
    for (u = 1; u;) {
        int next = 0;
        done[u] = 1;
        for (v = 1; v <= n; v++) {
            if (edge[u][v] && distance[u] + edge[u][v] < distance[v])
                distance[v] = distance[u] + edge[u][v];
            if (!done[v] && distance[v] < distance[next]) next = v;
        }
        u = next;
    }
    printf("%lld\n", distance[n] == FAR ? -1 : distance[n]);
}
