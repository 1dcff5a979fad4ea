// Right: depth-first search that walks back out of each dead end.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
static char ways[8], seen[61][61];

static void listen(void) {
    if (scanf("%7s", ways) != 1 || !strcmp(ways, "out")) exit(0);
}

static void move(int d) {
    printf("%c\n", "UDLR"[d]);
    fflush(stdout);
    listen();
}

static void explore(int r, int c) {
    seen[r][c] = 1;
    for (int d = 0; d < 4; d++) {
        if (!strchr(ways, "UDLR"[d]) || seen[r + dr[d]][c + dc[d]]) continue;
        move(d);
        explore(r + dr[d], c + dc[d]);
        move(d ^ 1);
    }
}

int main(void) {
    listen();
    explore(30, 30);
}
