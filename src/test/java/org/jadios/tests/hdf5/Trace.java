package org.jadios.tests.hdf5;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** The system calls by which a program changed files. strace sees those of the native library too. */
final class Trace {
    private static final Pattern CALL = Pattern.compile("(\\d+) +(\\w+)\\((.*?)(\\) += .*| <unfinished ...>)");

    /**
     * One call, such as {@code pwrite64}, or {@code ended} for the line that {@link Steps} prints.
     *
     * @param file the name of the file or folder
     * @param number the offset of a write, the length of a cut, or the step that ended
     * @param bytes what was written, or the new name
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Call(int thread, String name, String file, long number, byte[] bytes) {
        /** Does to the files' contents, by name, what the call did. No array is changed. */
        void apply(Map<String, byte[]> files) {
            byte[] old = files.getOrDefault(file, new byte[0]);
            switch (name) {
                case "pwrite64" -> {
                    byte[] changed = Arrays.copyOf(old, Math.max(old.length, (int) number + bytes.length));
                    System.arraycopy(bytes, 0, changed, (int) number, bytes.length);
                    files.put(file, changed);
                }
                case "ftruncate" -> files.put(file, Arrays.copyOf(old, (int) number));
                case "rename" -> files.put(nameOf(bytes), files.remove(file));
                default -> {}
            }
        }

        @Override
        public String toString() {
            String start = new String(bytes, 0, Math.min(4, bytes.length), StandardCharsets.ISO_8859_1);
            return "%s(%s, %s, %s bytes %s)"
                    .formatted(name, file, number, bytes.length, start.replaceAll("[^A-Z]", ""));
        }
    }

    private Trace() {}

    /** Runs a program, and returns its calls on a folder and its files. Only some bytes of each write are kept. */
    static List<Call> of(Path folder, int keptBytes, Class<?> main, Object... arguments) throws IOException {
        Path log = folder.resolve("strace.log");
        Command.run(
                        List.of(Tools.onPath("strace"), "-f", "--seccomp-bpf", "-y", "-xx", "-s", keptBytes, "-o", log),
                        "-etrace=pwrite64,write,ftruncate,rename,fsync,fdatasync",
                        Tools.java(main),
                        List.of(arguments))
                .checkedOut();
        String real = folder.toRealPath().toString();
        List<Call> calls = new ArrayList<>();
        for (String line : Files.readAllLines(log)) {
            Matcher call = CALL.matcher(line);
            if (!call.matches()) {
                continue;
            }
            int thread = Integer.parseInt(call.group(1));
            String name = call.group(2);
            String[] words = call.group(3).split(", ", -1);
            byte[] path = unescape(words[0]);
            byte[] bytes = words.length > 1 ? unescape(words[1]) : new byte[0];
            if (name.equals("write") && words[0].startsWith("1<")) {
                String step = new String(bytes, StandardCharsets.UTF_8).replaceAll("\\D", "");
                calls.add(new Call(thread, "ended", "", Long.parseLong(step), new byte[0]));
            } else if (new String(path, StandardCharsets.UTF_8).startsWith(real) && !words[0].contains("deleted")) {
                String last = words[words.length - 1];
                calls.add(new Call(thread, name, nameOf(path), last.matches("\\d+") ? Long.parseLong(last) : 0, bytes));
            }
        }
        Files.delete(log);
        return calls;
    }

    /** Returns the files of a folder by name, for calls to be applied to. */
    static Map<String, byte[]> contents(Path... files) throws IOException {
        Map<String, byte[]> contents = new HashMap<>();
        for (Path file : files) {
            if (Files.exists(file)) {
                contents.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
        return contents;
    }

    private static byte[] unescape(String word) {
        int first = word.indexOf("\\x");
        return first < 0
                ? new byte[0]
                : HexFormat.of().withPrefix("\\x").parseHex(word, first, word.lastIndexOf("\\x") + 4);
    }

    private static String nameOf(byte[] path) {
        return Path.of(new String(path, StandardCharsets.UTF_8)).getFileName().toString();
    }
}
