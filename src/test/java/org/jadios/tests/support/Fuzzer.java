package org.jadios.tests.support;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;

/**
 * The frame of the programs that damage sample files at random and have the library use the results. A subclass adds what
 * it knows of one format, and a test starts it with {@link #run}.
 *
 * <p>A sample must read before it is damaged. Afterwards only the library's own exceptions may come out, with no {@link
 * Error} as their cause, and within five seconds. For a long run pass {@code -Djadios.fuzz.rounds=10000}, and {@code
 * -Djadios.fuzz.seed=N} for other mutants.
 */
public abstract class Fuzzer {
    private static final long[] EDGE_VALUES = {
        0,
        1,
        2,
        3,
        5,
        6,
        7,
        8,
        16,
        33,
        64,
        255,
        65_535,
        65_536,
        1 << 24,
        20_000_000,
        30_000_000,
        0x7fff_fff0L,
        Integer.MAX_VALUE,
        1L << 31,
        1L << 32,
        1L << 40,
        1L << 61,
        1L << 62,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        -3,
        -2,
        -1
    };
    private static final long TIME_LIMIT = Duration.ofSeconds(5).toNanos();
    private static final int MOST_FAILURES = 8;
    private static final int MOST_STEPS = 8;
    private static final Logger LIBRARY_LOG = Logger.getLogger("org.jadios");

    /** Seeded anew for each round, so that a round does not depend on those before it. */
    protected final Random random = new Random(0);

    private final List<AssertionError> failures = new ArrayList<>();
    private boolean refused;

    /** How many mutants of one file of a sample were read in full, and how many were refused. */
    public record Outcome(String sample, String file, int read, int refused) {}

    /** Returns the options of a fuzzer's JVM. In so small a heap, trusting a damaged length fails. */
    public static String[] jvmOptions() {
        return new String[] {"-Xmx128m", "-XX:-OmitStackTraceInFastThrow"};
    }

    /** Returns how many mutants to make of each file. */
    public static int rounds(int usual, int thorough) {
        return Integer.getInteger("jadios.fuzz.rounds", Tools.repeats(usual, thorough));
    }

    /**
     * Runs a fuzzer in a JVM of its own, and fails the test if it finds a fault.
     *
     * @param java the words that start the subclass, with {@link #jvmOptions}
     * @param samples datasets or single files, which are changed in place
     */
    public static List<Outcome> run(List<String> java, int rounds, List<Path> samples) {
        try (Command fuzzer = Command.start(java, Long.getLong("jadios.fuzz.seed", 1), rounds, samples)) {
            return fuzzer.await(Duration.ofSeconds(240 + rounds))
                    .checkedOut()
                    .lines()
                    .map(line -> line.split("\t", -1))
                    .map(cells ->
                            new Outcome(cells[0], cells[1], Integer.parseInt(cells[2]), Integer.parseInt(cells[3])))
                    .toList();
        }
    }

    /** Does the work of a subclass's {@code main}, whose arguments come from {@link #run}. */
    protected final void fuzz(String[] arguments) throws IOException {
        LIBRARY_LOG.setLevel(Level.OFF);
        for (int i = 2; i < arguments.length; i++) {
            fuzz(Path.of(arguments[i]), Integer.parseInt(arguments[1]), Long.parseLong(arguments[0]));
        }
        if (!failures.isEmpty()) {
            AssertionError all = new AssertionError("Some mutants were not handled cleanly");
            failures.forEach(all::addSuppressed);
            throw all;
        }
    }

    private void fuzz(Path sample, int usualRounds, long seed) throws IOException {
        Map<Path, byte[]> sound = new TreeMap<>();
        for (Path entry : entries(sample)) {
            if (Files.isRegularFile(entry)) {
                sound.put(entry, Files.readAllBytes(entry));
            }
        }
        if (isRefused(sample)) {
            throw new AssertionError(sample + " does not read before it is damaged");
        }
        for (Path file : sound.keySet()) {
            String name = sample.getParent().relativize(file).toString();
            int rounds = roundsFor(sample, file, usualRounds);
            int refusals = 0;
            study(sound.get(file));
            for (int round = 0; round < rounds && failures.size() < MOST_FAILURES; round++) {
                random.setSeed((((seed << 32) + name.hashCode()) * 1_000_003 + round) * 0x9e3779b97f4a7c15L);
                Map<Path, byte[]> mutant = new TreeMap<>(sound);
                mutant.put(file, mutate(sound.get(file).clone()));
                replace(sample, mutant);
                try {
                    refusals += useMutant(sample) ? 1 : 0;
                } catch (RuntimeException | Error e) {
                    failures.add(new AssertionError("Round " + round + " on " + name + " with seed " + seed, e));
                }
            }
            if (rounds > 0) {
                System.out.println(sample.getFileName() + "\t" + name + "\t" + (rounds - refusals) + "\t" + refusals);
            }
        }
    }

    /** Returns the files and folders of a sample, the deepest first. BP3 keeps its data in a folder beside it. */
    private static List<Path> entries(Path sample) throws IOException {
        List<Path> entries = new ArrayList<>();
        for (Path top : List.of(sample, Path.of(sample + ".dir"))) {
            if (Files.exists(top)) {
                try (Stream<Path> below = Files.walk(top)) {
                    entries.addAll(below.sorted(Comparator.reverseOrder()).toList());
                }
            }
        }
        return entries;
    }

    private static void replace(Path sample, Map<Path, byte[]> files) throws IOException {
        for (Path entry : entries(sample)) {
            Files.delete(entry);
        }
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            Files.createDirectories(file.getKey().getParent());
            Files.write(file.getKey(), file.getValue());
        }
    }

    /** Returns whether reading was refused. What follows it may wait for the disk, so only its processor time counts. */
    private boolean useMutant(Path sample) {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        long processorStart = system.getProcessCpuTime();
        long clockStart = System.nanoTime();
        boolean readingRefused = isRefused(sample);
        long readingTime = System.nanoTime() - clockStart;
        afterReading(sample);
        if (Math.max(readingTime, system.getProcessCpuTime() - processorStart) > TIME_LIMIT) {
            throw new AssertionError("took more than five seconds");
        }
        return readingRefused;
    }

    private boolean isRefused(Path sample) {
        refused = false;
        attempt(() -> read(sample));
        return refused;
    }

    /** Runs a call that the library may refuse. An error that it wrapped counts as a failure all the same. */
    protected final void attempt(Runnable call) {
        try {
            call.run();
        } catch (AdiosException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof Error) {
                    throw new AssertionError("The library wrapped an error", e);
                }
            }
            refused = true;
        }
    }

    /** Returns how many mutants to make of one file of a sample. Zero leaves it out. */
    protected int roundsFor(Path sample, Path file, int usual) {
        return usual;
    }

    /** Called with the sound bytes of a file before its mutants are made. */
    protected void study(byte[] sound) {}

    /** Returns the bytes with some damage, which may be done in place. */
    protected abstract byte[] mutate(byte[] bytes);

    /** Makes one change at or near an offset, which is at least eight bytes before the end. */
    protected final void damage(byte[] bytes, int offset) {
        ByteBuffer view = littleEndian(bytes);
        long edge = EDGE_VALUES[random.nextInt(EDGE_VALUES.length)];
        switch (random.nextInt(14)) {
            case 0, 1 -> bytes[offset] ^= (byte) (1 << random.nextInt(8));
            case 2 -> bytes[offset + random.nextInt(8)] ^= (byte) (1 << random.nextInt(8));
            case 3 -> bytes[offset] = (byte) random.nextInt();
            case 4 -> bytes[offset] = (byte) edge;
            case 5 -> bytes[offset] += (byte) (random.nextInt(17) - 8);
            // BP5 spells types and dimensions with these characters.
            case 6 -> bytes[offset] = (byte) "0123456789[]_-GLJgl\0".charAt(random.nextInt(20));
            case 7 -> view.putInt(offset, (int) edge);
            case 8 -> view.putInt(offset & -4, (int) edge);
            case 9 -> view.putInt(offset & -4, view.getInt(offset & -4) + random.nextInt(33) - 16);
            case 10 -> view.putLong(offset, edge);
            case 11, 12 -> view.putLong(offset & -8, edge);
            default -> {
                int alignment = random.nextBoolean() ? -8 : -1;
                int from = random.nextInt(bytes.length) & alignment;
                int length = Math.min(8 << random.nextInt(4), bytes.length - Math.max(from, offset));
                System.arraycopy(bytes, from, bytes, offset & alignment, length);
            }
        }
    }

    /** Returns the bytes as a disk might leave them: truncated, or with one bit flipped. */
    protected final byte[] flipOrTruncate(byte[] bytes) {
        int offset = random.nextInt(bytes.length);
        if (random.nextInt(5) == 0) {
            return Arrays.copyOf(bytes, offset);
        }
        bytes[offset] ^= (byte) (1 << random.nextInt(8));
        return bytes;
    }

    protected static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the IO that reads the mutants. */
    protected AdiosIO io() {
        return Adios.create().declareIO("fuzz");
    }

    /** Reads a sample: by default the attributes of a dataset, and the variables of its first steps. */
    protected void read(Path sample) {
        try (ReadEngine in = io().openReader(sample)) {
            attempt(in::attributes);
            attempt(in::variables);
            for (long next = 0; next < Math.min(MOST_STEPS, in.stepCount()); next++) {
                long step = next;
                attempt(() -> readWithFields(in, in.variables(step), step));
            }
        }
    }

    private void readWithFields(ReadEngine in, List<Variable<?>> variables, long step) {
        for (Variable<?> variable : variables) {
            attempt(() -> readVariable(in, variable, step));
            readWithFields(in, variable.fields(), step);
        }
    }

    /** Reads what is known of a variable, each of its blocks, and a corner of the whole array. */
    protected void readVariable(ReadEngine in, Variable<?> variable, long step) {
        in.minMax(variable, step);
        in.operators(variable, step);
        for (Block block : in.blocks(variable, step)) {
            block.minMax();
            attempt(() -> in.get(variable, Selection.block(block.number()).atStep(step)));
        }
        if (variable.kind() != Kind.LOCAL_ARRAY) {
            long[] shape = in.shape(variable, step);
            if (shape.length > 0 && shape.length <= 3) {
                in.get(variable, Selection.box(corner(shape, 50)).atStep(step));
            }
        }
    }

    /** Returns the start of an array. A huge shape with few blocks is valid, and whoever gets it all needs the memory. */
    protected static Box corner(long[] extents, long most) {
        return Box.ofCount(
                Arrays.stream(extents).map(extent -> Math.min(extent, most)).toArray());
    }

    /** Does more with a mutant, such as repairing it. What is refused here is not counted. */
    protected void afterReading(Path sample) {}
}
