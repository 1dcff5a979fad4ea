// Bug: centres between two letters are skipped.
#include <stdio.h>
#include <string.h>

static char s[1001];

int main(void) {
    int t;
    scanf("%d", &t);
    while (t-- && scanf("%1000s", s) == 1) {
        int n = strlen(s), best = 1;
        for (int centre = 0; centre < 2 * n - 1; centre += 2) {
            int left = centre / 2, right = (centre + 1) / 2;
            while (left >= 0 && right < n && s[left] == s[right]) left--, right++;
            if (right - left - 1 > best) best = right - left - 1;
        }
        printf("%d\n", best);
    }
}
