package graderharness;

import java.lang.reflect.Method;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one test method, with each of its sets of parameters. */
public final class JUnit5 implements TestExecutionListener {
    private String outcome = "missing";
    private boolean hasFailed;
    private String testClass;

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        outcome = hasFailed ? outcome : "skipped ".concat(String.valueOf(reason));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        if (error != null && !hasFailed) {
            boolean isAborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
            outcome = isAborted ? Harness.skipped(error, testClass) : Harness.failed(error);
            hasFailed = !outcome.startsWith("skipped");
        } else if (test.isTest() && outcome.equals("missing")) {
            outcome = "passed";
        }
    }

    public static void main(String[] arguments) throws Exception {
        Harness harness = new Harness();
        String[] id = harness.testId();
        Class<?> type = Class.forName(id[0], false, JUnit5.class.getClassLoader());
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(id[1])) {
                    request.selectors(DiscoverySelectors.selectMethod(type, method));
                }
            }
        }
        JUnit5 listener = new JUnit5();
        listener.testClass = id[0];
        LauncherFactory.create().execute(request.build(), listener);
        harness.finish(listener.outcome);
    }
}
