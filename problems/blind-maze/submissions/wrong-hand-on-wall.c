// Wrong: keeps its right hand on the wall, and so circles an exit in the open for ever.
#include <stdio.h>
#include <string.h>

int main(void) {
    char ways[8];
    int heading = 0;
    while (scanf("%7s", ways) == 1 && strcmp(ways, "out")) {
        heading = (heading + 1) % 4;
        while (!strchr(ways, "URDL"[heading])) heading = (heading + 3) % 4;
        printf("%c\n", "URDL"[heading]);
        fflush(stdout);
    }
}
