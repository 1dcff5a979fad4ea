package graderharness;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives a call its arguments, and writes its result. */
public final class Calls {
    private static final int MAX_DEPTH = 150;

    /** A call that returns a value. */
    public interface Function {
        Object call() throws Throwable;
    }

    /** A call that returns nothing. */
    public interface Procedure {
        void call() throws Throwable;
    }

    private final Harness harness = new Harness();
    private final List<?> arguments;
    private int position;

    public Calls() throws IOException {
        arguments = (List<?>) read();
    }

    private Object read() {
        byte[] request = harness.request;
        char kind = (char) request[position++];
        int count = 0;
        for (int digit; (digit = request[position++]) != ':'; ) {
            count = count * 10 + digit - '0';
        }
        if ("lema".indexOf(kind) >= 0) {
            List<Object> items = new ArrayList<>();
            while (items.size() < count) {
                items.add(read());
            }
            return collection(kind, items);
        }
        position += count;
        String text = Harness.text(Arrays.copyOfRange(request, position - count, position));
        switch (kind) {
            case 'i': return Integer.valueOf(text);
            case 'j': return Long.valueOf(text);
            case 'd': return Double.valueOf(text);
            case 'f': return Float.valueOf(text);
            case 'b': return text.equals("1");
            case 'c': return text.charAt(0);
            case 's': return text;
            default: return null;
        }
    }

    private static Object collection(char kind, List<Object> items) {
        if (kind == 'a') {
            return converted(items, type((String) items.remove(0)));
        } else if (kind != 'm') {
            return kind == 'e' ? new LinkedHashSet<>(items) : items;
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        for (Object pair : items) {
            map.put(((List<?>) pair).get(0), ((List<?>) pair).get(1));
        }
        return map;
    }

    private static Class<?> type(String name) {
        if (name.endsWith("[]")) {
            return Array.newInstance(type(name.substring(0, name.length() - 2)), 0).getClass();
        }
        Class<?>[] known = {
            int.class, long.class, double.class, float.class, short.class, byte.class, char.class,
            boolean.class, Integer.class, Long.class, Double.class, Character.class, Boolean.class,
            String.class, List.class,
        };
        for (Class<?> type : known) {
            if (type.getSimpleName().equals(name)) {
                return type;
            }
        }
        return Object.class;
    }

    private static Object converted(Object value, Class<?> type) {
        if (type.isArray() && value instanceof Collection) {
            Object array = Array.newInstance(type.getComponentType(), ((List<?>) value).size());
            int index = 0;
            for (Object item : (List<?>) value) {
                Array.set(array, index++, converted(item, type.getComponentType()));
            }
            return array;
        } else if (type == Set.class && value instanceof List) {
            return new LinkedHashSet<Object>((List<?>) value);
        } else if (value instanceof Integer && (type == byte.class || type == short.class)) {
            Integer number = (Integer) value;
            return type == byte.class ? (Object) number.byteValue() : (Object) number.shortValue();
        }
        return value;
    }

    /** The argument at {@code index}, in the type that the compiler has chosen for the place. */
    @SafeVarargs
    @SuppressWarnings("unchecked")
    public final <T> T argument(int index, T... witness) {
        return (T) converted(arguments.get(index), witness.getClass().getComponentType());
    }

    /** The argument at {@code index}, in the type of the empty collection {@code model}. */
    @SuppressWarnings("unchecked")
    public <T> T like(T model, int index) {
        Object value = arguments.get(index);
        try {
            if (model instanceof Map) {
                ((Map<Object, Object>) model).putAll((Map<?, ?>) value);
            } else if (model instanceof Collection) {
                ((Collection<Object>) model).addAll((Collection<?>) value);
            } else {
                return (T) value;
            }
            return model;
        } catch (UnsupportedOperationException isImmutable) {
            return (T) value;
        }
    }

    public Object result(Function function) throws Throwable {
        return function.call();
    }

    public Object result(Procedure procedure) throws Throwable {
        procedure.call();
        return null;
    }

    public void run(Function function) throws IOException, IllegalAccessException {
        Object value;
        try {
            value = function.call();
        } catch (Throwable error) {
            harness.finish(Harness.raised(error));
            return;
        }
        harness.finish(write(value, new StringBuilder(), new ArrayList<>()).toString());
    }

    private static StringBuilder writeText(CharSequence text, char quote, StringBuilder out) {
        out.append(quote);
        for (char letter : text.toString().toCharArray()) {
            if (letter == '\n' || letter == quote || letter == '\\') {
                out.append('\\').append(letter == '\n' ? 'n' : letter);
            } else {
                out.append(letter < ' ' ? String.format("\\u%04x", (int) letter) : letter);
            }
        }
        return out.append(quote);
    }

    private static StringBuilder write(Object value, StringBuilder out, List<Object> outer)
            throws IllegalAccessException {
        boolean isBuiltIn = value == null || value.getClass().getName().startsWith("java.");
        if (value == null || value instanceof Boolean || (value instanceof Number && isBuiltIn)) {
            return out.append(value);
        } else if (value instanceof Character || (value instanceof CharSequence && isBuiltIn)) {
            return writeText(value.toString(), value instanceof Character ? '\'' : '"', out);
        } else if (value instanceof Enum) {
            return out.append(((Enum<?>) value).name());
        }
        for (Object other : outer) {
            if (other == value || outer.size() > MAX_DEPTH) {
                return out.append("<...>");
            }
        }
        List<Object> items = new ArrayList<>();
        String[] signs = takeApart(value, isBuiltIn, items);
        outer.add(value);
        out.append(signs[0]);
        for (int index = 0; index < items.size(); index++) {
            boolean isAfterKey = value instanceof Map && index % 2 == 1;
            write(items.get(index), out.append(index == 0 ? "" : isAfterKey ? ": " : ", "), outer);
        }
        outer.remove(outer.size() - 1);
        return out.append(signs[1]);
    }

    /** Adds the parts of {@code value} to {@code items}, and returns the signs around them. */
    private static String[] takeApart(Object value, boolean isBuiltIn, List<Object> items)
            throws IllegalAccessException {
        if (value instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                items.addAll(Arrays.asList(entry.getKey(), entry.getValue()));
            }
            return new String[] {"{", "}"};
        } else if (value instanceof Collection) {
            items.addAll((Collection<?>) value);
            return value instanceof Set ? new String[] {"Set.of(", ")"} : new String[] {"[", "]"};
        } else if (value.getClass().isArray()) {
            for (int index = 0; index < Array.getLength(value); index++) {
                items.add(Array.get(value, index));
            }
            return new String[] {"[", "]"};
        } else if (value instanceof Optional) {
            ((Optional<?>) value).ifPresent(items::add);
            return new String[] {items.isEmpty() ? "Optional.empty(" : "Optional.of(", ")"};
        }
        String name = value.getClass().getSimpleName();
        if (isBuiltIn || name.isEmpty() || value.getClass().isSynthetic()) {
            return new String[] {"<".concat(name), ">"};
        }
        for (Field field : value.getClass().getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                field.setAccessible(true);
                items.add(field.get(value));
            }
        }
        return new String[] {"new ".concat(name).concat("("), ")"};
    }
}
