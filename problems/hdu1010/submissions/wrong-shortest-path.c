// Wrong: takes the shortest path and checks parity, but a longer walk may not exist.
#include <stdio.h>
#include <stdlib.h>

static const int dr[4] = {-1, 1, 0, 0}, dc[4] = {0, 0, -1, 1};
static char maze[6][7];
static int rows, columns, door_r, door_c;

static int search(int start_r, int start_c, int steps) {
    int queue[36] = {start_r * 6 + start_c}, distance[36] = {0}, size = 1;
    maze[start_r][start_c] = 'X';
    for (int i = 0; i < size; i++) {
        if (queue[i] == door_r * 6 + door_c) return distance[i] <= steps && (steps - distance[i]) % 2 == 0;
        for (int d = 0; d < 4; d++) {
            int r = queue[i] / 6 + dr[d], c = queue[i] % 6 + dc[d];
            if (r < 0 || r >= rows || c < 0 || c >= columns || maze[r][c] == 'X') continue;
            maze[r][c] = 'X';
            distance[size] = distance[i] + 1;
            queue[size++] = r * 6 + c;
        }
    }
    return 0;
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
