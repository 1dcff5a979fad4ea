// Right: backtracking with the distance and parity cuts.
#include <stdio.h>
#include <stdlib.h>

static const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
static char maze[6][7];
static int rows, columns, door_r, door_c;

static int search(int r, int c, int left) {
    if (r < 0 || r >= rows || c < 0 || c >= columns || maze[r][c] == 'X') return 0;
    if (r == door_r && c == door_c) return left == 0;
    int spare = left - abs(r - door_r) - abs(c - door_c), found = 0;
    if (spare < 0 || spare % 2) return 0;
    maze[r][c] = 'X';
    for (int d = 0; d < 4 && !found; d++) found = search(r + dr[d], c + dc[d], left - 1);
    maze[r][c] = '.';
    return found;
}

int main(void) {
    int steps, start_r = 0, start_c = 0;
    while (scanf("%d %d %d", &rows, &columns, &steps) == 3 && rows) {
        for (int r = 0; r < rows; r++) {
            if (scanf("%s", maze[r]) != 1) return 1;
            for (int c = 0; c < columns; c++) {
                if (maze[r][c] == 'S') start_r = r, start_c = c;
                if (maze[r][c] == 'D') door_r = r, door_c = c;
            }
        }
        puts(search(start_r, start_c, steps) ? "YES" : "NO");
    }
}
