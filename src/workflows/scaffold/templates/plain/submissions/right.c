#include <stdio.h>

int main(void) {
    int n;
    long long value, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%lld", &value) == 1) sum += value;
    printf("%lld\n", sum);
}
