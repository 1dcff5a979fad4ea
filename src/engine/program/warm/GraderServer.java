import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

/**
 * Runs one program many times in one JVM, with its classes loaded afresh for each run.
 *
 * <p>Its arguments are {@code -cp FOLDER CLASS} or {@code -jar FILE}. The folder may follow the
 * jars of a test framework, which are loaded only once. Jars after the folder count as the
 * program's own classes. If a run leaves something behind that cannot be undone, the JVM ends with
 * that run, as it does after an ordinary start.
 */
public final class GraderServer {
    private static final int CHANNEL = 3;
    /** How long a program's threads may take to end after it has called {@code System.exit}. */
    private static final long EXIT_MILLISECONDS = 20;
    private static final FileDescriptor[] STANDARD = {
        FileDescriptor.in, FileDescriptor.out, FileDescriptor.err,
    };
    private static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();
    private static final Object LOCK = new Object();

    private static URLClassLoader files;
    private static volatile Integer exitCode;
    private static volatile boolean mainHasFailed;
    private static volatile boolean hasShutdownHook;

    private GraderServer() {}

    /** Reports the last run's exit code, and returns when the next run has the standard streams. */
    private static native void awaitRun(int exitCode);

    /** Unwinds a thread of a program that has exited. */
    private static final class Exited extends Error {
        private static final long serialVersionUID = 1;
    }

    /** Programs call this in place of {@code System.exit}. */
    public static void exit(int code) throws IOException {
        if (hasShutdownHook) {
            System.exit(code);
        }
        synchronized (LOCK) {
            if (exitCode == null) {
                // Whatever a `finally` block prints from now on must be lost.
                new FileOutputStream(FileDescriptor.out).close();
                new FileOutputStream(FileDescriptor.err).close();
                exitCode = code;
            }
        }
        throw new Exited();
    }

    public static void main(String[] start) throws Exception {
        List<URL> jars = new ArrayList<>();
        List<URL> own = new ArrayList<>();
        for (String path : start[1].split(File.pathSeparator)) {
            File file = new File(path);
            boolean isOwn = !own.isEmpty() || file.isDirectory() || start[0].equals("-jar");
            (isOwn ? own : jars).add(file.toURI().toURL());
        }
        URL[] place = own.toArray(new URL[0]);
        ClassLoader system = ClassLoader.getSystemClassLoader().getParent();
        files = new URLClassLoader(place, new URLClassLoader(jars.toArray(new URL[0]), system));
        String entry = start[0].equals("-cp") ? start[2] : mainClassOf(start[1]);
        // This fails for the newer kinds of `main`, which then start in the ordinary way.
        mainOf(entry, new FreshLoader());
        System.setProperty("java.class.path", start[1]);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        InputStream channel = new FileInputStream(reopen(new FileDescriptor(), CHANNEL));
        ThreadGroup group = new ThreadGroup("main");
        byte[] words = new byte[1 << 14];
        for (int code = 0; ; ) {
            awaitRun(code);
            System.setProperties((Properties) properties.clone());
            String[] arguments = arguments(words, channel.read(words));
            resetStreams();
            Locale.setDefault(locale);
            TimeZone.setDefault(null);
            Thread.setDefaultUncaughtExceptionHandler(null);
            code = run(entry, arguments, group);
        }
    }

    private static String mainClassOf(String jar) throws IOException {
        try (JarFile file = new JarFile(jar)) {
            return file.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    private static Method mainOf(String entry, ClassLoader loader) throws Exception {
        Method main = loader.loadClass(entry).getMethod("main", String[].class);
        if (!Modifier.isStatic(main.getModifiers())) {
            throw new NoSuchMethodException("main");
        }
        main.setAccessible(true);
        return main;
    }

    /** A JVM cannot change its environment, so the grader's own variables become properties. */
    private static String[] arguments(byte[] words, int length) {
        List<String> arguments = new ArrayList<>();
        for (String word : new String(words, 0, length, StandardCharsets.UTF_8).split("\0")) {
            if (word.startsWith("a")) {
                arguments.add(word.substring(1));
            } else if (word.contains("=")) {
                String[] variable = word.substring(1).split("=", 2);
                System.setProperty(variable[0], variable[1]);
            }
        }
        return arguments.toArray(new String[0]);
    }

    /** Makes it stand for `number`, and forget the streams that were opened on it. */
    private static FileDescriptor reopen(FileDescriptor file, int number) throws Exception {
        String[] names = {"fd", "closed", "parent", "otherParents"};
        Object[] values = {number, false, null, null};
        for (int index = 0; index < names.length; index++) {
            Field field = FileDescriptor.class.getDeclaredField(names[index]);
            field.setAccessible(true);
            field.set(file, values[index]);
        }
        return file;
    }

    private static void resetStreams() throws Exception {
        for (int number = 0; number < STANDARD.length; number++) {
            reopen(STANDARD[number], number);
        }
        System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        System.setOut(printer(FileDescriptor.out));
        System.setErr(printer(FileDescriptor.err));
    }

    private static PrintStream printer(FileDescriptor file) {
        return new PrintStream(new BufferedOutputStream(new FileOutputStream(file), 128), true);
    }

    /** Returns the exit code, unless the JVM must end with this run. */
    private static int run(String entry, String[] arguments, ThreadGroup group) throws Exception {
        exitCode = null;
        mainHasFailed = false;
        ClassLoader loader = new FreshLoader();
        Thread main = new Thread(group, () -> callMain(entry, loader, arguments), "main");
        main.setContextClassLoader(loader);
        main.start();
        for (Thread each = main; each != null && exitCode == null; each = next(group, false)) {
            each.join(1);
        }
        long end = System.nanoTime() + EXIT_MILLISECONDS * 1_000_000;
        while (exitCode != null && next(group, true) != null && System.nanoTime() < end) {
            Thread.yield();
        }
        int code = exitCode != null ? exitCode : mainHasFailed ? 1 : 0;
        if (hasShutdownHook || next(group, true) != null) {
            System.exit(code);
        }
        return code;
    }

    /** A thread of the program that is still alive, or null. */
    private static Thread next(ThreadGroup group, boolean mayBeDaemon) {
        Thread[] threads = new Thread[group.activeCount() + 16];
        int count = group.enumerate(threads);
        for (int index = 0; index < count; index++) {
            if (mayBeDaemon || !threads[index].isDaemon()) {
                return threads[index];
            }
        }
        return null;
    }

    private static void callMain(String entry, ClassLoader loader, String[] arguments) {
        try {
            mainOf(entry, loader).invoke(null, (Object) arguments);
        } catch (Exception | Error error) {
            mainHasFailed = true;
            Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, cause);
        }
    }

    /** Defines its own copy of each of the program's classes, so static fields start anew. */
    private static final class FreshLoader extends ClassLoader {
        FreshLoader() {
            super(files.getParent());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("GraderServer")) {
                return GraderServer.class;
            }
            // Kotlin's library keeps state only for reading the input.
            if (name.startsWith("kotlin.") && !name.startsWith("kotlin.io.")) {
                return files.loadClass(name);
            }
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            return CLASSES.containsKey(name) ? findClass(name) : super.loadClass(name, resolve);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] code = CLASSES.computeIfAbsent(name, GraderServer::read);
            if (code == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, code, 0, code.length);
        }

        @Override
        protected URL findResource(String name) {
            return files.findResource(name);
        }

        @Override
        protected Enumeration<URL> findResources(String name) throws IOException {
            return files.findResources(name);
        }
    }

    /** The code of one of the program's classes, or null if it has none of that name. */
    private static byte[] read(String name) {
        try (InputStream file = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
            ByteArrayOutputStream code = new ByteArrayOutputStream();
            byte[] piece = new byte[1 << 13];
            for (int length; file != null && (length = file.read(piece)) > 0; ) {
                code.write(piece, 0, length);
            }
            return file == null ? null : withOurExit(code.toByteArray());
        } catch (IOException error) {
            return null;
        }
    }

    /**
     * Makes the class call {@link #exit} in place of {@code System.exit}, by changing its constant
     * pool. See section 4.4 of the Java Virtual Machine Specification.
     */
    private static byte[] withOurExit(byte[] code) throws IOException {
        final int text = 1;
        final int type = 7;
        final int method = 10;
        // The size of each kind of constant, with its tag. A text's own length comes on top.
        final int[] sizes = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
        ByteBuffer bytes = ByteBuffer.wrap(code);
        int count = bytes.getChar(8);
        int[] starts = new int[count];
        String[] texts = new String[count];
        int end = 10;
        for (int index = 1; index < count; index++) {
            int size = sizes[code[end]];
            starts[index] = end;
            if (code[end] == text) {
                int length = bytes.getChar(end + 1);
                texts[index] = new String(code, end + 3, length, StandardCharsets.ISO_8859_1);
                hasShutdownHook |= texts[index].equals("addShutdownHook");
                end += length;
            }
            // A `long` or a `double` takes two places.
            index += size / 9;
            end += size;
        }
        for (int start : starts) {
            if (start > 0 && code[start] == method) {
                String owner = texts[bytes.getChar(starts[bytes.getChar(start + 1)] + 1)];
                String name = texts[bytes.getChar(starts[bytes.getChar(start + 3)] + 1)];
                if (owner.equals("java/lang/System") && name.equals("exit")) {
                    bytes.putChar(start + 1, (char) (count + 1));
                }
            }
        }
        bytes.putChar(8, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(changed);
        writer.write(code, 0, end);
        writer.write(text);
        writer.writeUTF("GraderServer");
        writer.write(type);
        writer.writeShort(count);
        writer.write(code, end, code.length - end);
        return changed.toByteArray();
    }
}
