// Too slow: follows every line of two turns to its end, which is too many on an empty board.
#include <stdio.h>

static const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
static int board[1002][1001], rows, columns, goal_r, goal_c;

static int search(int r, int c, int heading, int turns) {
    if (r < 1 || r > rows || c < 1 || c > columns || turns > 2) return 0;
    if (r == goal_r && c == goal_c) return 1;
    if (heading >= 0 && board[r][c]) return 0;
    for (int d = 0; d < 4; d++) {
        if (d == (heading ^ 1)) continue;
        if (search(r + dr[d], c + dc[d], d, turns + (heading >= 0 && d != heading))) return 1;
    }
    return 0;
}

int main(void) {
    int queries, r, c;
    while (scanf("%d %d", &rows, &columns) == 2 && rows) {
        for (r = 1; r <= rows; r++)
            for (c = 1; c <= columns; c++)
                if (scanf("%d", &board[r][c]) != 1) return 1;
        if (scanf("%d", &queries) != 1) return 1;
        while (queries-- && scanf("%d %d %d %d", &r, &c, &goal_r, &goal_c) == 4) {
            int linked = board[r][c] && board[r][c] == board[goal_r][goal_c] && search(r, c, -1, 0);
            puts(linked ? "YES" : "NO");
        }
    }
}
