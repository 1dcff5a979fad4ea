// Leads a contestant through the maze. Usage: interactor INPUT ANSWER FEEDBACK/ (the ICPC protocol).
#include <ctype.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JURY_FAULT = 1, ACCEPTED = 42, WRONG = 43 };
enum { LONGEST_SIDE = 30, MOST_MOVES = 2000 };

static char maze[LONGEST_SIDE][LONGEST_SIDE + 2];
static int rows, columns;
static const char *feedback_folder;

struct cell {
    int row, column;
};

static _Noreturn void finish(int verdict, const char *format, ...) {
    char path[4096];
    snprintf(path, sizeof path, "%s/judgemessage.txt", feedback_folder);
    FILE *message = fopen(path, "w");
    if (!message) message = stderr;
    va_list details;
    va_start(details, format);
    vfprintf(message, format, details);
    va_end(details);
    fputc('\n', message);
    exit(verdict);
}

// Returns the start.
static struct cell read_maze(const char *path) {
    FILE *input = fopen(path, "r");
    if (!input || fscanf(input, "%d %d", &rows, &columns) != 2 || rows < 1 || rows > LONGEST_SIDE)
        finish(JURY_FAULT, "cannot read the size of the maze");
    struct cell start = {-1, -1};
    for (int row = 0; row < rows; row++) {
        if (columns > LONGEST_SIDE || fscanf(input, "%31s", maze[row]) != 1 ||
            (int)strlen(maze[row]) != columns)
            finish(JURY_FAULT, "cannot read row %d of the maze", row + 1);
        const char *mark = strchr(maze[row], 'S');
        if (mark) start = (struct cell){row, mark - maze[row]};
    }
    if (start.row < 0) finish(JURY_FAULT, "the maze has no start");
    return start;
}

static struct cell step(struct cell from, char way) {
    return (struct cell){from.row + (way == 'D') - (way == 'U'),
                         from.column + (way == 'R') - (way == 'L')};
}

static int is_free(struct cell at) {
    return at.row >= 0 && at.row < rows && at.column >= 0 && at.column < columns &&
           maze[at.row][at.column] != '#';
}

static void send_open_ways(struct cell at) {
    for (const char *way = "UDLR"; *way; way++)
        if (is_free(step(at, *way))) putchar(*way);
    putchar('\n');
    fflush(stdout);
}

static char receive_move(int number) {
    char word[21];
    if (scanf("%20s", word) != 1) finish(WRONG, "move %d: the output ended in the maze", number);
    if (strlen(word) == 1 && strchr("UDLR", *word)) return *word;
    for (char *symbol = word; *symbol; symbol++)
        if (!isprint((unsigned char)*symbol)) *symbol = '?';
    finish(WRONG, "move %d: expected U, D, L or R, found \"%s\"", number, word);
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: interactor INPUT ANSWER FEEDBACK/\n", stderr);
        return JURY_FAULT;
    }
    feedback_folder = argv[3];
#ifdef SIGPIPE
    // A contestant that stops reading must get a verdict, not kill the judge.
    signal(SIGPIPE, SIG_IGN);
#endif
    struct cell at = read_maze(argv[1]);
    for (int number = 1; number <= MOST_MOVES; number++) {
        send_open_ways(at);
        char way = receive_move(number);
        if (!is_free(step(at, way)))
            finish(WRONG, "move %d: %c from row %d, column %d hits a wall", number, way, at.row + 1,
                   at.column + 1);
        at = step(at, way);
        if (maze[at.row][at.column] == 'E') {
            puts("out");
            fflush(stdout);
            finish(ACCEPTED, "out at move %d", number);
        }
    }
    finish(WRONG, "still in the maze after %d moves", MOST_MOVES);
}
