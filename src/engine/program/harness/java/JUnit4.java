package graderharness;

import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one test method, with each of its sets of parameters. */
public final class JUnit4 extends RunListener {
    private String outcome;
    private boolean hasRun;
    private String testClass;

    @Override
    public void testFinished(Description test) {
        hasRun = true;
    }

    @Override
    public void testFailure(Failure failure) {
        if (outcome == null || outcome.startsWith("skipped")) {
            outcome = Harness.failed(failure.getException());
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        if (outcome == null) {
            outcome = Harness.skipped(failure.getException(), testClass);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Harness harness = new Harness();
        String[] id = harness.testId();
        Filter filter = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                String name = String.valueOf(test.getMethodName());
                boolean isWanted = name.equals(id[1]) || name.startsWith(id[1].concat("["));
                for (Description inner : test.getChildren()) {
                    isWanted |= shouldRun(inner);
                }
                return isWanted || name.equals("initializationError");
            }

            @Override
            public String describe() {
                return id[1];
            }
        };
        JUnit4 listener = new JUnit4();
        listener.testClass = id[0];
        JUnitCore core = new JUnitCore();
        core.addListener(listener);
        Class<?> type = Class.forName(id[0], false, JUnit4.class.getClassLoader());
        core.run(Request.aClass(type).filterWith(filter));
        String usual = listener.hasRun ? "passed" : "missing";
        harness.finish(listener.outcome != null ? listener.outcome : usual);
    }
}
