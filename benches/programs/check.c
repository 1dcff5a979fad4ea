// A testlib-protocol checker for one integer.
#include <stdio.h>

int main(int argc, char **argv) {
    long got, wanted;
    if (argc < 4 || fscanf(fopen(argv[3], "r"), "%ld", &wanted) != 1) return 3;
    return fscanf(fopen(argv[2], "r"), "%ld", &got) != 1 || got != wanted;
}
