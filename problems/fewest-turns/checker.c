// Checks routes by walking them. Usage: checker INPUT OUTPUT ANSWER (the testlib protocol).
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACCEPTED = 0, WRONG = 1, JURY_FAULT = 3, SCORED = 7 };
enum { LONGEST_SIDE = 500, IMPOSSIBLE = -1 };

static char maze[LONGEST_SIDE][LONGEST_SIDE + 2];
static char word[LONGEST_SIDE * LONGEST_SIDE + 16];
static int rows, columns, start_row, start_column, maze_number;

static _Noreturn void reject(int verdict, const char *format, ...) {
    fputs(verdict == WRONG ? "wrong answer " : "FAIL ", stderr);
    if (maze_number) fprintf(stderr, "maze %d: ", maze_number);
    va_list details;
    va_start(details, format);
    vfprintf(stderr, format, details);
    va_end(details);
    fputc('\n', stderr);
    exit(verdict);
}

static FILE *open_or_fail(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) reject(JURY_FAULT, "cannot open %s", path);
    return file;
}

// Returns the length, 0 at the end of the file. A word is cut once it is too long to be legal.
static int read_word(FILE *file) {
    int length = 0, symbol = getc(file);
    while (isspace(symbol)) symbol = getc(file);
    for (; symbol != EOF && !isspace(symbol) && length < (int)sizeof word - 1; symbol = getc(file))
        word[length++] = isprint(symbol) ? symbol : '?';
    word[length] = '\0';
    return length;
}

static void read_maze(FILE *input) {
    if (fscanf(input, "%d %d", &rows, &columns) != 2 || rows < 1 || rows > LONGEST_SIDE ||
        columns < 1 || columns > LONGEST_SIDE)
        reject(JURY_FAULT, "bad size in the input");
    start_row = -1;
    for (int row = 0; row < rows; row++) {
        if (read_word(input) != columns) reject(JURY_FAULT, "bad row %d in the input", row + 1);
        strcpy(maze[row], word);
        const char *start = strchr(word, 'S');
        if (start) start_row = row, start_column = start - word;
    }
    if (start_row < 0) reject(JURY_FAULT, "no start in the input");
}

// The turns in the file's next route, or IMPOSSIBLE. Any fault in it ends the check with `blame`.
static int read_turns(FILE *file, int blame) {
    int moves = read_word(file), row = start_row, column = start_column, turns = 0;
    if (!moves) reject(blame, "expected a route or \"impossible\", found the end of the output");
    if (!strcmp(word, "impossible")) return IMPOSSIBLE;
    if ((int)strspn(word, "UDLR") != moves)
        reject(blame, "expected a route or \"impossible\", found \"%.40s\"", word);
    if (moves > rows * columns) reject(blame, "the route has more moves than the maze has cells");
    for (int i = 0; i < moves; i++) {
        row += (word[i] == 'D') - (word[i] == 'U');
        column += (word[i] == 'R') - (word[i] == 'L');
        if (row < 0 || row >= rows || column < 0 || column >= columns)
            reject(blame, "move %d leaves the maze", i + 1);
        if (maze[row][column] == '#')
            reject(blame, "move %d hits the wall at row %d, column %d", i + 1, row + 1, column + 1);
        turns += i > 0 && word[i] != word[i - 1];
    }
    if (maze[row][column] != 'E')
        reject(blame, "the route ends at row %d, column %d, not at the exit", row + 1, column + 1);
    return turns;
}

int main(int argc, char **argv) {
    if (argc < 4) reject(JURY_FAULT, "usage: checker INPUT OUTPUT ANSWER");
    FILE *input = open_or_fail(argv[1]), *output = open_or_fail(argv[2]);
    FILE *answer = open_or_fail(argv[3]);
    int mazes;
    if (fscanf(input, "%d", &mazes) != 1) reject(JURY_FAULT, "no number of mazes in the input");

    char first_excess[80] = "";
    for (maze_number = 1; maze_number <= mazes; maze_number++) {
        read_maze(input);
        int fewest = read_turns(answer, JURY_FAULT), turns = read_turns(output, WRONG);
        if (turns == fewest) continue;
        if (turns == IMPOSSIBLE) reject(WRONG, "said \"impossible\", but there is a route");
        if (fewest == IMPOSSIBLE || turns < fewest) reject(JURY_FAULT, "the output beats the answer");
        if (!*first_excess)
            sprintf(first_excess, "maze %d: turns made %d, needed %d", maze_number, turns, fewest);
    }
    maze_number = 0;
    if (read_word(output)) reject(WRONG, "extra output after the last maze: \"%.40s\"", word);
    if (*first_excess) {
        fprintf(stderr, "points 0.5 %s\n", first_excess);
        return SCORED;
    }
    fputs("ok every route has the fewest turns\n", stderr);
    return ACCEPTED;
}
