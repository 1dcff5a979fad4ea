// Right: breadth-first search in which one move is a whole straight line.
#include <stdio.h>
#include <string.h>

// Cells are numbered row by row, with a border of zeros round the maze.
enum { WIDTH = 502, CELLS = WIDTH * WIDTH };
static const int step[4] = {-WIDTH, WIDTH, -1, 1};
static char maze[CELLS], heading[CELLS];
static int lines[CELLS], corner[CELLS], queue[CELLS];

// Searches from the exit, so that following the corners leads there.
static void search(int exit_cell) {
    int size = 0;
    queue[size++] = exit_cell;
    lines[exit_cell] = 1;
    for (int i = 0; i < size; i++) {
        int from = queue[i];
        for (int d = 0; d < 4; d++)
            for (int to = from + step[d]; maze[to] && maze[to] != '#'; to += step[d]) {
                if (lines[to] && lines[to] <= lines[from]) break;
                if (lines[to]) continue;
                lines[to] = lines[from] + 1, corner[to] = from, heading[to] = d ^ 1;
                queue[size++] = to;
            }
    }
}

int main(void) {
    int mazes, rows, columns;
    if (scanf("%d", &mazes) != 1) return 1;
    while (mazes-- && scanf("%d %d", &rows, &columns) == 2) {
        memset(maze, 0, (rows + 2) * WIDTH);
        memset(lines, 0, (rows + 2) * WIDTH * sizeof *lines);
        for (int r = 1; r <= rows; r++)
            if (scanf("%s", maze + r * WIDTH + 1) != 1) return 1;
        search((char *)memchr(maze, 'E', CELLS) - maze);
        int at = (char *)memchr(maze, 'S', CELLS) - maze;
        if (!lines[at]) fputs("impossible", stdout);
        while (lines[at] > 1)
            for (int to = corner[at], d = heading[at]; at != to; at += step[d]) putchar("UDLR"[d]);
        putchar('\n');
    }
}
