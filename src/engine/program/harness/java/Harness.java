package graderharness;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Takes one request, and sends its outcome. See {@code mod.rs}. */
public final class Harness {
    private static final int MARK_LENGTH = 32;
    private static final int MAX_FRAMES = 50;
    private static final String[] NOT_SHOWN = {
        "graderharness.", "org.junit.", "junit.", "org.opentest4j.", "org.assertj.", "java.", "jdk.",
        "sun.",
    };

    private final PrintStream out = System.out;
    private final String mark;
    /** What follows the mark in the request. */
    final byte[] request;

    Harness() throws IOException {
        DataInputStream in = new DataInputStream(System.in);
        int length = Integer.parseInt(text(read(in, 10)));
        mark = text(read(in, MARK_LENGTH + 1)).trim();
        request = read(in, length - MARK_LENGTH - 1);
        out.print(mark);
    }

    private static byte[] read(DataInputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Ends the program, even if the submission has left threads running. */
    void finish(String outcome) throws IOException {
        System.out.flush();
        out.write(mark.concat(outcome).concat(mark).getBytes(StandardCharsets.UTF_8));
        out.flush();
        System.exit(0);
    }

    /** Also prints a stack trace that has only the lines of the submission and of its test. */
    static String raised(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            throw (OutOfMemoryError) thrown;
        }
        boolean isWrapped = thrown instanceof ExceptionInInitializerError;
        Throwable error = isWrapped && thrown.getCause() != null ? thrown.getCause() : thrown;
        List<StackTraceElement> shown = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            String name = frame.getClassName();
            boolean isShown = !name.contains("GraderCalls") && !name.equals("GraderServer");
            for (String start : NOT_SHOWN) {
                isShown &= !name.startsWith(start);
            }
            if (isShown && shown.size() < MAX_FRAMES) {
                shown.add(frame);
            }
        }
        System.err.append("Exception in thread \"main\" ").println(error);
        for (StackTraceElement frame : shown) {
            System.err.append("\tat ").println(frame);
        }
        StringBuilder outcome = new StringBuilder("raises");
        for (Class<?> kind = error.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
            outcome.append(' ').append(kind.getSimpleName());
        }
        return outcome.append(": ").append(message(error)).toString();
    }

    /** The outcome of a test that ended with {@code error}. */
    static String failed(Throwable error) {
        String kind = error.getClass().getSimpleName();
        if (kind.equals("TestTimedOutException") || kind.equals("TimeoutException")) {
            return "slow ".concat(message(error));
        }
        return error instanceof AssertionError ? "failed ".concat(message(error)) : raised(error);
    }

    /** Only a test may skip itself. The submission would gain by that. */
    static String skipped(Throwable error, String testClass) {
        for (StackTraceElement frame : error.getStackTrace()) {
            String name = frame.getClassName();
            if (!name.startsWith("org.") && !name.startsWith("java.")) {
                boolean isTest = name.split("\\$")[0].equals(testClass.split("\\$")[0]);
                return isTest ? "skipped ".concat(message(error)) : raised(error);
            }
        }
        return "skipped ".concat(message(error));
    }

    static String message(Throwable error) {
        return error.getMessage() == null ? "" : error.getMessage();
    }

    /** The class and the method of the test to run. The test cannot read the request again. */
    String[] testId() throws IOException {
        System.in.close();
        System.setIn(new java.io.ByteArrayInputStream(new byte[0]));
        return text(request).split("\n")[1].split("#");
    }
}
