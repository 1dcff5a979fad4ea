// Bug: the buffer has no room for the longest string.
#include <stdio.h>
#include <string.h>

static char s[1000];

int main(void) {
    int t;
    scanf("%d", &t);
    while (t-- && scanf("%999s", s) == 1) {
        int n = strlen(s), best = 1;
        for (int centre = 1; centre < 2 * n - 1; centre++) {
            int left = centre / 2, right = (centre + 1) / 2;
            while (left >= 0 && right < n && s[left] == s[right]) left--, right++;
            if (right - left - 1 > best) best = right - left - 1;
        }
        printf("%d\n", best);
    }
}
