package org.jadios.tests.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Block;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Variable;

/**
 * A program that damages the datasets of a folder one file at a time and reads all of each. Its arguments are the
 * folder, the rounds per file and a seed. It fails on any exception that is not jadios's own, and on a round above five seconds.
 */
final class Fuzzer {
    private static final long[] EDGES = {0, 1, -1, -2, -3, 255, 65_535, 1 << 24, Integer.MAX_VALUE, 1L << 31, 1L << 62};
    private static final long LIMIT_NANOS = 5_000_000_000L;
    private static final Logger NOTICES = Logger.getLogger("org.jadios");

    private int refusals;

    private Fuzzer() {}

    public static void main(String[] arguments) throws IOException {
        NOTICES.setLevel(Level.OFF);
        Path folder = Path.of(arguments[0]);
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(Files::isRegularFile).sorted().toList();
        }
        for (Path file : files) {
            String top = folder.relativize(file).getName(0).toString().replace(".dir", "");
            // BP5's metadata has a fuzzer of its own.
            if (top.startsWith("BP") || file.endsWith("data.0") || (file.endsWith("md.0") && !top.equals("ours.bp"))) {
                int rounds = Integer.parseInt(arguments[1]) * (top.startsWith("BP") ? 2 : 1);
                int refused = new Fuzzer().fuzz(folder.resolve(top), file, rounds, Long.parseLong(arguments[2]));
                System.out.println(folder.relativize(file) + " " + rounds + " " + refused);
            }
        }
    }

    private int fuzz(Path dataset, Path file, int rounds, long seed) throws IOException {
        byte[] sound = Files.readAllBytes(file);
        readAll(dataset);
        if (refusals > 0) {
            throw new AssertionError(dataset + " does not read before it is damaged");
        }
        int refusedRounds = 0;
        for (int round = 0; round < rounds; round++) {
            Files.write(file, mutate(sound, new Random(((seed << 32) + round) * 0x9e3779b97f4a7c15L)));
            long begun = System.nanoTime();
            refusals = 0;
            try {
                readAll(dataset);
            } catch (RuntimeException | Error e) {
                throw new AssertionError("Round " + round + " on " + file, e);
            }
            if (System.nanoTime() - begun > LIMIT_NANOS) {
                throw new AssertionError("Round " + round + " on " + file + " took over five seconds");
            }
            refusedRounds += Integer.signum(refusals);
        }
        Files.write(file, sound);
        return refusedRounds;
    }

    private static byte[] mutate(byte[] sound, Random random) {
        ByteBuffer bytes = ByteBuffer.wrap(sound.clone()).order(ByteOrder.LITTLE_ENDIAN);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at = place(sound.length - 7, random);
            long edge = EDGES[random.nextInt(EDGES.length)];
            switch (random.nextInt(7)) {
                case 0, 1 -> bytes.put(at + random.nextInt(8), (byte) (sound[at] ^ 1 << random.nextInt(8)));
                case 2 -> bytes.put(at, (byte) (sound[at] ^ 1 << random.nextInt(8)));
                case 3 -> bytes.put(at, (byte) random.nextInt());
                case 4 -> bytes.putInt(at, (int) edge);
                case 5 -> bytes.putLong(at, edge);
                default -> bytes.put(at, sound, random.nextInt(sound.length - 7), 8);
            }
        }
        return random.nextInt(20) == 0 ? Arrays.copyOf(bytes.array(), random.nextInt(sound.length)) : bytes.array();
    }

    /** Headers come first and BP3's indices last, and both are short, so they get shares of their own. */
    private static int place(int limit, Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> random.nextInt(Math.min(320, limit));
            case 1 -> limit - 1 - random.nextInt(Math.min(5000, limit));
            default -> random.nextInt(limit);
        };
    }

    private void readAll(Path dataset) {
        attempt(() -> Adios.create().declareIO("repair").planRepair(dataset), false);
        attempt(() -> {
            try (ReadEngine in = Adios.open(dataset)) {
                attempt(in::attributes);
                attempt(in::variables);
                for (long step = 0; step < Math.min(8, in.stepCount()); step++) {
                    long at = step;
                    attempt(() -> in.variables(at).forEach(variable -> attempt(() -> read(in, variable, at))));
                }
            }
        });
    }

    private void read(ReadEngine in, Variable<?> variable, long step) {
        in.minMax(variable, step);
        in.operators(variable, step);
        for (Block block : in.blocks(variable, step)) {
            block.minMax();
            attempt(() -> in.get(variable, Selection.block(block.number()).atStep(step)));
        }
    }

    private void attempt(Runnable action) {
        attempt(action, true);
    }

    private void attempt(Runnable action, boolean counted) {
        try {
            action.run();
        } catch (AdiosException e) {
            refusals += counted ? 1 : 0;
        }
    }
}
