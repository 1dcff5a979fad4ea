#include <stdio.h>

int main(void) {
    long value, sum = 0;
    while (scanf("%ld", &value) == 1) sum += value;
    printf("%ld\n", sum);
}
