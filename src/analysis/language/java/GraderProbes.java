package graderprobes;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.util.Arrays;

/** What the probes in a Java submission call. Its events are those of runtime.c. */
public final class GraderProbes {
    /** The number of the edit that is switched on. */
    public static final int EDIT = setting("GRADER_EDIT");

    private static final int SITES = 1 << 16;
    private static final int STEPS_PER_LOOK = 1 << 12;
    private static final int COUNTED_RUNS = 4;
    private static final long TIME = setting("GRADER_TRACE_MS") * 1_000_000L;
    private static final long STARTED = System.nanoTime();
    private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final byte[] RUNS = new byte[SITES];
    private static final boolean[] REPORTED = new boolean[SITES];

    private static int[] states;
    private static int steps;
    private static boolean isLate;

    private GraderProbes() {}

    /** A JVM that serves many runs has each run's variables among its properties. */
    private static int setting(String name) {
        String text = System.getProperty(name, System.getenv(name));
        return text == null ? 0 : Integer.parseInt(text);
    }

    private static void emit(char event, int site, String text) {
        StringBuilder line = new StringBuilder().append('\036').append(event).append(site);
        try {
            OUT.write(line.append(':').append(text).append('\037').toString().getBytes("UTF-8"));
        } catch (IOException closed) {
            // The program has closed its output, so nothing more can be told.
        }
    }

    private static void emitOnce(char event, int site, String text) {
        if (!REPORTED[site]) {
            REPORTED[site] = true;
            emit(event, site, text);
        }
    }

    private static boolean hasUsed(long time) {
        return ++steps % STEPS_PER_LOOK == 0 && time > 0 && System.nanoTime() - STARTED > time;
    }

    /** Ends a mutant whose time is up. */
    public static void brake() {
        if (hasUsed(TIME)) {
            System.exit(1);
        }
    }

    public static void ignore(Object value) {}

    /** Gives a mutant's value the type of the original, which {@code model} has. */
    public static char like(char model, double value) {
        return (char) value;
    }

    public static int like(int model, long value) {
        return (int) value;
    }

    public static long like(long model, long value) {
        return value;
    }

    public static char like(char model, long value) {
        return (char) value;
    }

    public static int like(int model, double value) {
        return (int) value;
    }

    public static long like(long model, double value) {
        return (long) value;
    }

    public static double like(double model, double value) {
        return value;
    }

    public static <T> T like(Object model, T value) {
        return value;
    }

    public static void step(int site) {
        if (RUNS[site] < COUNTED_RUNS && ++RUNS[site] != 3) {
            emit('s', site, "");
        }
        if (hasUsed(isLate ? TIME : TIME / 2)) {
            emit(isLate ? 'x' : 'h', 0, "");
            if (isLate) {
                System.exit(0);
            }
            isLate = true;
            Arrays.fill(RUNS, (byte) 0);
            Arrays.fill(REPORTED, false);
        }
    }

    public static void round(int site, double... values) {
        if (isLate) {
            states = states == null ? new int[SITES] : states;
            int state = Arrays.hashCode(values) | 1 << 31;
            if (states[site] != 0 && states[site] != state) {
                emitOnce('c', site, "");
            }
            states[site] = state;
        }
        step(site);
    }

    public static void printed(int site, Object writer) {
        try {
            if (writer instanceof Flushable) {
                ((Flushable) writer).flush();
            }
        } catch (IOException closed) {
            // The program meets the same error when it next writes.
        }
        System.out.flush();
        emit('p', site, "");
    }

    private static long checked(int site, char sign, long left, long right, boolean isInt) {
        long result = sign == '+' ? left + right : sign == '-' ? left - right : left * right;
        double near = sign == '+' ? 0.0 + left + right : sign == '-' ? 0.0 + left - right
                : 1.0 * left * right;
        boolean hasWrapped = Math.abs(near - result) > 1e18;
        if (!REPORTED[site] && (hasWrapped || (isInt && result != (int) result))) {
            String type = isInt ? "int" : "long";
            emitOnce('o', site, left + " " + sign + " " + right + " does not fit in " + type);
        }
        return result;
    }

    public static int calculate(int site, char sign, int left, int right) {
        return (int) checked(site, sign, left, right, true);
    }

    public static long calculate(int site, char sign, long left, long right) {
        return checked(site, sign, left, right, false);
    }

    public static float calculate(int site, char sign, float left, float right) {
        return sign == '+' ? left + right : sign == '-' ? left - right : left * right;
    }

    public static double calculate(int site, char sign, double left, double right) {
        return sign == '+' ? left + right : sign == '-' ? left - right : left * right;
    }

    public static String calculate(int site, char sign, String left, Object right) {
        return left + right;
    }

    public static String calculate(int site, char sign, Object left, String right) {
        return left + right;
    }

    public static String calculate(int site, char sign, String left, String right) {
        return left + right;
    }

    public static int shift(int site, char sign, int value, long places) {
        if (!REPORTED[site] && (places > 31 || (long) value << places != value << places)) {
            emitOnce('o', site, value + " << " + places + " does not fit in int");
        }
        return value << places;
    }

    public static long shift(int site, char sign, long value, long places) {
        return value << places;
    }

    /** Checks an assignment such as {@code left += right}, and returns its right side. */
    public static int operand(int site, char sign, int left, int right) {
        checked(site, sign, left, right, true);
        return right;
    }

    public static long operand(int site, char sign, int left, long right) {
        checked(site, sign, left, right, true);
        return right;
    }

    public static long operand(int site, char sign, long left, long right) {
        checked(site, sign, left, right, false);
        return right;
    }

    public static double operand(int site, char sign, double left, double right) {
        return right;
    }

    public static <T> T operand(int site, char sign, String left, T right) {
        return right;
    }

    public static long narrowed(int site, long value) {
        if (!REPORTED[site] && value != (int) value) {
            emitOnce('o', site, value + " does not fit in int");
        }
        return value;
    }

    public static double narrowed(int site, double value) {
        narrowed(site, (long) value);
        return value;
    }

    public static <T> T narrowed(int site, T value) {
        return value;
    }
}
