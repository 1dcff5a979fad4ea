// Wrong: always goes up, wall or not.
#include <stdio.h>
#include <string.h>

int main(void) {
    char ways[8];
    while (scanf("%7s", ways) == 1 && strcmp(ways, "out")) {
        puts("U");
        fflush(stdout);
    }
}
