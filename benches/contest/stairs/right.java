import java.util.Scanner;

class Stairs {
    static final long MOD = 998244353;

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int k = in.nextInt();
        String s = in.next();
        long[] ways = new long[n + 1];
        ways[0] = 1;
        for (int i = 1; i <= n; i++) {
            long sum = 0;  // bug: long => int
            for (int j = Math.max(0, i - k); j < i; j++) {  // bug: i - k => i - k + 1
                sum += ways[j];
            }
            if (s.charAt(i - 1) == '.') {
                ways[i] = sum % MOD;  // bug:  % MOD =>
            }
        }
        System.out.println(ways[n]);
    }
}
