// Wrong: two empty cells count as a pair.
#include <stdio.h>
#include <string.h>

static const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
static int board[1002][1001], rows, columns, goal_r, goal_c;
static unsigned char fewest[1002][1001];

static int search(int r, int c, int heading, int turns) {
    if (r < 1 || r > rows || c < 1 || c > columns || turns > 2) return 0;
    if (r == goal_r && c == goal_c) return 1;
    if (turns == 2 && r != goal_r && c != goal_c) return 0;
    if ((heading >= 0 && board[r][c]) || turns > fewest[r][c]) return 0;
    fewest[r][c] = turns;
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
            for (int row = 0; row <= rows + 1; row++) memset(fewest[row], 9, columns + 2);
            int linked = board[r][c] == board[goal_r][goal_c] && search(r, c, -1, 0);
            puts(linked ? "YES" : "NO");
        }
    }
}
