package org.jadios.tests.hdf5;

import io.jhdf.checksum.ChecksumUtils;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;

/**
 * A program that mutates HDF5 files and reads the results. Only the library's exceptions may come out, within five
 * seconds of processor time. Arguments: a seed, the rounds per file, and the files. It prints for each file how many
 * mutants were read in full and how many were refused.
 */
final class Fuzzer {
    private static final long[] NUMBERS = {
        0,
        1,
        2,
        3,
        5,
        6,
        16,
        64,
        255,
        65_535,
        30_000_000,
        Integer.MAX_VALUE,
        1L << 31,
        1L << 32,
        1L << 40,
        1L << 61,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        -2,
        -1
    };
    private static final int LONGEST_SEALED = 5000;

    private final Random random;
    private final byte[] sample;
    private final int[] places;
    /** The start and the end of each structure that is followed by its checksum. */
    private final List<int[]> sealed = new ArrayList<>();

    private boolean refused;

    private Fuzzer(long seed, byte[] sample) {
        this.random = new Random(seed);
        this.sample = sample;
        places = placesInUse(sample);
        ByteBuffer view = littleEndian(sample);
        String text = new String(sample, StandardCharsets.ISO_8859_1);
        Pattern.compile("\\x89HDF|OHDR|OCHK|FRHP|FHIB|BT(HD|IN|LF)|[EF]A(HD|IB|SB|DB)")
                .matcher(text)
                .results()
                .forEach(found -> IntStream.range(
                                found.end(), Math.min(found.start() + LONGEST_SEALED, sample.length - 3))
                        .filter(end ->
                                view.getInt(end) != 0 && view.getInt(end) == checksum(sample, found.start(), end))
                        .findFirst()
                        .ifPresent(end -> sealed.add(new int[] {found.start(), end})));
    }

    public static void main(String[] args) throws IOException {
        int rounds = Integer.parseInt(args[1]);
        int failures = 0;
        try (Log log = new Log()) {
            for (int i = 2; i < args.length; i++) {
                Path file = Path.of(args[i]);
                Fuzzer fuzzer = new Fuzzer(1000 * Long.parseLong(args[0]) + i, Files.readAllBytes(file));
                int refusals = 0;
                for (int round = 0; round < rounds && failures < 20; round++) {
                    Path mutant = Files.write(Path.of(file + ".mutant"), fuzzer.mutant());
                    try {
                        refusals += fuzzer.isRefused(mutant) ? 1 : 0;
                    } catch (RuntimeException | AssertionError | VirtualMachineError e) {
                        failures++;
                        System.err.println(Files.move(mutant, Path.of(file + "." + round)));
                        e.printStackTrace();
                    }
                    log.lines().clear();
                }
                System.out.println(file.getFileName() + " " + (rounds - refusals) + " " + refusals);
            }
        }
        System.exit(failures);
    }

    /** Returns the offsets of the bytes outside long runs of zeros, which are most of a small file and never read. */
    static int[] placesInUse(byte[] bytes) {
        return IntStream.range(0, bytes.length)
                .filter(at -> IntStream.range(Math.max(0, at - 8), Math.min(bytes.length, at + 3))
                        .anyMatch(near -> bytes[near] != 0))
                .toArray();
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static int checksum(byte[] bytes, int from, int to) {
        return ChecksumUtils.checksum(Arrays.copyOfRange(bytes, from, to));
    }

    /** Checksums are made right again, or the mutations would not reach the parsers behind them. */
    private byte[] mutant() {
        byte[] bytes = sample.clone();
        ByteBuffer view = littleEndian(bytes);
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int at = Math.min(places[random.nextInt(places.length)], bytes.length - Long.BYTES);
            long number = NUMBERS[random.nextInt(NUMBERS.length)];
            switch (random.nextInt(7)) {
                case 0, 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                case 2 -> bytes[at] = (byte) number;
                case 3 -> view.putInt(at, (int) number);
                case 4 -> view.putLong(at, number);
                case 5 -> bytes[at] += (byte) (random.nextInt(17) - 8);
                // The address of some structure makes loops.
                default ->
                    view.putLong(
                            at,
                            sealed.isEmpty()
                                    ? places[random.nextInt(places.length)] & -8
                                    : sealed.get(random.nextInt(sealed.size()))[0]);
            }
        }
        sealed.forEach(range -> view.putInt(range[1], checksum(bytes, range[0], range[1])));
        return random.nextInt(20) == 0 ? Arrays.copyOf(bytes, places[random.nextInt(places.length)]) : bytes;
    }

    private boolean isRefused(Path file) {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        refused = false;
        AdiosIO io = Hdf5.io("Threads=1");
        attempt(() -> {
            try (ReadEngine in = io.openReader(file)) {
                attempt(in::attributes);
                for (long step = 0; step < Math.min(3, in.stepCount()); step++) {
                    long at = step;
                    attempt(() -> in.variables(at).forEach(variable -> attempt(() -> read(in, variable, at))));
                }
            }
        });
        boolean reading = refused;
        if (random.nextInt(4) == 0) {
            attempt(() -> io.verify(file));
            attempt(() -> io.planRepair(file));
        }
        if (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start > TimeUnit.SECONDS.toNanos(5)) {
            throw new AssertionError("took more than five seconds");
        }
        return reading;
    }

    private static void read(ReadEngine in, Variable<?> variable, long step) {
        if (variable.unreadableReason().isPresent()) {
            return;
        }
        in.minMax(variable, step);
        in.operators(variable, step);
        if (variable.kind().isValue()) {
            in.get(variable, Selection.block(0).atStep(step));
            return;
        }
        // A huge shape with few chunks is valid, and whoever asks for all of it needs the memory.
        in.blocks(variable, step).stream().limit(4).forEach(block -> {
            Box corner = corner(block.box().count(), variable.elementSize());
            in.get(variable, Selection.block(block.number(), corner).atStep(step));
        });
        if (variable.kind() != Kind.LOCAL_ARRAY) {
            in.get(
                    variable,
                    Selection.box(corner(in.shape(variable, step), variable.elementSize()))
                            .atStep(step));
        }
    }

    private static Box corner(long[] extents, int elementSize) {
        long most = elementSize > 1 << 20 ? 0 : extents.length > 3 || elementSize > 100 ? 1 : 12;
        return Box.ofCount(
                Arrays.stream(extents).map(extent -> Math.min(extent, most)).toArray());
    }

    /** An exhausted heap that the library wrapped counts as a failure all the same. */
    private void attempt(Runnable action) {
        try {
            action.run();
        } catch (AdiosException e) {
            refused = true;
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof OutOfMemoryError) {
                    throw new AssertionError(e);
                }
            }
        }
    }
}
