// Wrong: counts the first step as a turn.
#include <stdio.h>
#include <string.h>

static const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
static char maze[102][102], seen[102][102];
static int rows, columns, limit, goal_r, goal_c;

static int is_free(int r, int c) {
    return r >= 1 && r <= rows && c >= 1 && c <= columns && maze[r][c] == '.';
}

static int search(int start_r, int start_c) {
    static struct { int r, c, turns; } queue[100 * 100];
    int size = 1;
    queue[0].r = start_r, queue[0].c = start_c, queue[0].turns = 0;
    seen[start_r][start_c] = 1;
    for (int i = 0; i < size && queue[i].turns < limit; i++)
        for (int d = 0; d < 4; d++)
            for (int r = queue[i].r + dr[d], c = queue[i].c + dc[d]; is_free(r, c); r += dr[d], c += dc[d]) {
                if (seen[r][c]) continue;
                seen[r][c] = 1;
                queue[size].r = r, queue[size].c = c, queue[size++].turns = queue[i].turns + 1;
            }
    return seen[goal_r][goal_c];
}

int main(void) {
    int mazes, r, c;
    if (scanf("%d", &mazes) != 1) return 1;
    while (mazes-- && scanf("%d %d", &rows, &columns) == 2) {
        for (r = 1; r <= rows; r++)
            if (scanf("%s", maze[r] + 1) != 1) return 1;
        if (scanf("%d %d %d %d %d", &limit, &c, &r, &goal_c, &goal_r) != 5) return 1;
        memset(seen, 0, sizeof seen);
        puts(search(r, c) ? "yes" : "no");
    }
}
