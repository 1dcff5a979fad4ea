// The sum does not fit in an int.
#include <stdio.h>

int main(void) {
    int n;
    int value, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%d", &value) == 1) sum += value;
    printf("%d\n", sum);
}
