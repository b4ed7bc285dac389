package org.jadios.tests.faults;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.Kind;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.Variable;

/**
 * A program that mutates samples and uses the results. Only the library's exceptions may come out, within five seconds
 * of processor time. Arguments: a seed, the rounds per sample, a scratch folder, and datasets or configuration files.
 * For each sample it prints how many mutants were read in full, and how many were refused.
 */
public final class Fuzzer {
    private static final long[] NUMBERS = {
        0,
        1,
        2,
        7,
        8,
        33,
        255,
        65_536,
        20_000_000,
        0x7fff_fff0L,
        0x8000_0000L,
        1L << 32,
        1L << 40,
        1L << 61,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        -2,
        -1
    };
    private static final List<String> WORDS = List.of(
            "<",
            "/>",
            "\"",
            "&#0;",
            "&x;",
            "<!--",
            "-->",
            "<![CDATA[",
            "<?xml",
            "<io>",
            "a:b",
            "\n- ",
            "\n  ",
            ": ",
            "[",
            "{",
            "&a ",
            "*a",
            "<<: ",
            "!!binary ",
            "!x ",
            "? ",
            "~",
            "---\n",
            "-1",
            "9e99",
            "99999999999999999999");
    private static final int MOST = 6;

    private final Random random;
    private boolean refused;

    private Fuzzer(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] args) {
        try (Cases cases = new Cases()) {
            for (int i = 3; i < args.length; i++) {
                new Fuzzer(Long.parseLong(args[0]) + i)
                        .fuzz(cases, Path.of(args[i]), Integer.parseInt(args[1]), Path.of(args[2]));
            }
        }
    }

    private void fuzz(Cases cases, Path sample, int rounds, Path scratch) {
        boolean dataset = Files.isDirectory(sample);
        String sampleName = sample.getFileName().toString();
        SortedMap<String, ByteBuffer> files = new TreeMap<>(Folders.content(dataset ? sample : sample.getParent()));
        files.keySet().removeIf(name -> dataset ? name.endsWith(".json") : !name.equals(sampleName));
        List<String> names = new ArrayList<>(files.keySet());
        AtomicInteger refusals = new AtomicInteger();
        for (int round = 0; round < rounds; round++) {
            String name = names.get(round % names.size());
            // Half of the rounds are the single flips and cuts that disks cause.
            boolean slight = round / names.size() % 2 == 0;
            byte[] bytes = files.get(name).array().clone();
            for (int left = slight ? 1 : 1 + random.nextInt(4); left > 0 && bytes.length >= 16; left--) {
                bytes = slight ? flipOrCut(bytes) : dataset ? mutateBinary(bytes) : mutateText(bytes);
            }
            Map<String, ByteBuffer> mutant = new TreeMap<>(files);
            mutant.put(name, ByteBuffer.wrap(bytes));
            Path folder = Folders.restore(scratch.resolve("mutant.bp"), mutant);
            cases.run(sampleName + ", round " + round + ", " + name, () -> {
                long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                refused = false;
                if (dataset) {
                    useDataset(folder);
                } else {
                    attempt(() -> useConfiguration(folder.resolve(name), scratch));
                }
                refusals.addAndGet(refused ? 1 : 0);
                if (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start
                        > TimeUnit.SECONDS.toNanos(5)) {
                    throw new AssertionError("took more than five seconds");
                }
            });
        }
        System.out.println(sampleName + " " + (rounds - refusals.get()) + " " + refusals);
    }

    private byte[] flipOrCut(byte[] bytes) {
        int at = random.nextInt(bytes.length);
        if (random.nextInt(5) == 0) {
            return Arrays.copyOf(bytes, at);
        }
        bytes[at] ^= (byte) (1 << random.nextInt(8));
        return bytes;
    }

    private byte[] mutateBinary(byte[] bytes) {
        ByteBuffer view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int at = random.nextInt(bytes.length - 8);
        long number = NUMBERS[random.nextInt(NUMBERS.length)];
        switch (random.nextInt(7)) {
            case 0, 1 -> view.putLong(at & -8, number);
            case 2 -> view.putLong(at, number);
            case 3 -> view.putInt(at & -4, (int) number);
            case 4 -> view.putInt(at & -4, view.getInt(at & -4) + random.nextInt(33) - 16);
            case 5 -> bytes[at] = (byte) "0123456789[]_-GLJgl\0".charAt(random.nextInt(20));
            default -> {
                int from = random.nextInt(bytes.length) & -8;
                int length = Math.min(8 << random.nextInt(4), bytes.length - Math.max(from, at));
                System.arraycopy(bytes, from, bytes, at & -8, length);
            }
        }
        return bytes;
    }

    private byte[] mutateText(byte[] bytes) {
        StringBuilder text = new StringBuilder(new String(bytes, StandardCharsets.ISO_8859_1));
        int at = random.nextInt(text.length());
        String part = text.substring(at, Math.min(text.length(), at + random.nextInt(60)));
        switch (random.nextInt(3)) {
            case 0 -> text.insert(at, WORDS.get(random.nextInt(WORDS.size())));
            case 1 -> text.delete(at, at + part.length());
            default -> text.insert(random.nextInt(text.length()), part);
        }
        return text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    /** An error that the library wrapped counts as a failure all the same. */
    private void attempt(Runnable action) {
        try {
            action.run();
        } catch (AdiosException e) {
            refused = true;
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof Error) {
                    throw e;
                }
            }
        }
    }

    private static void useConfiguration(Path file, Path scratch) {
        Adios.create(file)
                .declareIO("sim")
                .openWriter(scratch.resolve("configured.bp"))
                .close();
    }

    private void useDataset(Path dataset) {
        AdiosIO io = Workload.PLAIN.with("VerifyChecksums=Off Threads=1").io();
        attempt(() -> {
            try (ReadEngine in = io.openReader(dataset)) {
                attempt(in::variables);
                attempt(in::attributes);
                for (long step = 0; step < Math.min(MOST, in.stepCount()); step++) {
                    long at = step;
                    attempt(() -> each(in.variables(at), variable -> useVariable(in, variable, at)));
                }
            }
        });
        boolean reading = refused;
        switch (random.nextInt(4)) {
            case 0 -> attempt(() -> io.verify(dataset));
            case 1 -> attempt(() -> io.planRepair(dataset).applyDroppingSteps());
            case 2 -> attempt(() -> Workload.PLAIN.append(dataset, 2, 1));
            default -> attempt(() -> follow(io, dataset));
        }
        refused = reading;
    }

    private static void follow(AdiosIO io, Path dataset) {
        try (StreamEngine in = io.openStream(dataset)) {
            while (in.beginStep(Duration.ZERO) == StepStatus.OK) {
                in.variables();
            }
        }
    }

    private <T> void each(List<T> items, Consumer<T> use) {
        items.stream().limit(MOST).forEach(item -> attempt(() -> use.accept(item)));
    }

    private void useVariable(ReadEngine in, Variable<?> variable, long step) {
        in.minMax(variable, step);
        List<Block> blocks = in.blocks(variable, step);
        each(blocks, block -> in.get(variable, Selection.block(block.number()).atStep(step)));
        if (variable.kind() != Kind.LOCAL_ARRAY) {
            // A huge shape with few blocks is valid, and whoever asks for all of it needs the memory.
            long[] corner = Arrays.stream(in.shape(variable, step))
                    .map(extent -> Math.min(extent, 50))
                    .toArray();
            if (corner.length > 0 && corner.length <= 3) {
                in.get(variable, Selection.box(Box.ofCount(corner)).atStep(step));
            }
        }
    }
}
