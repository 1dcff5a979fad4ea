// Wrong: wanders at random, and runs out of moves.
#include <stdio.h>
#include <string.h>

int main(void) {
    char ways[8];
    unsigned state = 1;
    while (scanf("%7s", ways) == 1 && strcmp(ways, "out")) {
        state = state * 1664525u + 1013904223u;
        printf("%c\n", ways[(state >> 16) % strlen(ways)]);
        fflush(stdout);
    }
}
