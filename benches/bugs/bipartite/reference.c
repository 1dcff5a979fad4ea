#include <stdio.h>

static int head[100001], next[400001], target[400001], edges;
static int colour[100001], queue[100001];

static void add(int from, int to) {
    edges++;
    target[edges] = to, next[edges] = head[from], head[from] = edges;
}

int main(void) {
    int n, m, u, v, clash = 0;
    scanf("%d %d", &n, &m);
    while (m-- && scanf("%d %d", &u, &v) == 2) add(u, v), add(v, u);
    for (int start = 1; start <= n; start++) {
        if (colour[start]) continue;
        int front = 0, back = 0;
        colour[start] = 1, queue[back++] = start;
        while (front < back)
            for (int e = head[u = queue[front++]]; e; e = next[e]) {
                v = target[e];
                if (!colour[v]) colour[v] = -colour[u], queue[back++] = v;
                clash |= colour[v] == colour[u];
            }
    }
    puts(clash ? "NO" : "YES");
}
