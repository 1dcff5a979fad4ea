import java.io.PrintWriter;
import java.util.*;

class Roads {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int m = in.nextInt();
        List<List<int[]>> roads = new ArrayList<>();
        for (int i = 0; i <= n; i++) roads.add(new ArrayList<>());
        for (int i = 0; i < m; i++) {
            int u = in.nextInt(), v = in.nextInt(), w = in.nextInt();
            roads.get(u).add(new int[] {v, w});
            roads.get(v).add(new int[] {u, w});
        }
        long[] best = new long[n + 1];
        long far = 1L << 60;  // bug: 1L => 1
        Arrays.fill(best, far);
        PriorityQueue<long[]> open = new PriorityQueue<>((a, b) -> Long.compare(a[0], b[0]));
        open.add(new long[] {0, 1});
        while (!open.isEmpty()) {
            long[] top = open.poll();
            int town = (int) top[1];
            if (best[town] < far) continue;
            best[town] = top[0];
            for (int[] road : roads.get(town)) {
                open.add(new long[] {top[0] + road[1], road[0]});  // bug: top[0] => top[1]
            }
        }
        PrintWriter out = new PrintWriter(System.out);
        out.println(best[n] == far ? -1 : best[n]);  // bug: -1 => 0
        out.flush();
    }
}
