// Too slow: without a table of turns, it tries every route in an open maze.
#include <stdio.h>

static const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
static char maze[102][102];
static int rows, columns, limit, goal_r, goal_c;

static int is_free(int r, int c) {
    return r >= 1 && r <= rows && c >= 1 && c <= columns && maze[r][c] == '.';
}

static int search(int r, int c, int heading, int turns) {
    if (!is_free(r, c) || turns > limit) return 0;
    if (r == goal_r && c == goal_c) return 1;
    if (turns == limit && r != goal_r && c != goal_c) return 0;
    for (int d = 0; d < 4; d++) {
        if (d == (heading ^ 1)) continue;
        if (search(r + dr[d], c + dc[d], d, turns + (heading >= 0 && d != heading))) return 1;
    }
    return 0;
}

int main(void) {
    int mazes, r, c;
    if (scanf("%d", &mazes) != 1) return 1;
    while (mazes-- && scanf("%d %d", &rows, &columns) == 2) {
        for (r = 1; r <= rows; r++)
            if (scanf("%s", maze[r] + 1) != 1) return 1;
        if (scanf("%d %d %d %d %d", &limit, &c, &r, &goal_c, &goal_r) != 5) return 1;
        puts(search(r, c, -1, 0) ? "yes" : "no");
    }
}
