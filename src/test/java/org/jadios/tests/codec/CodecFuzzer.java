package org.jadios.tests.codec;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jadios.tests.support.Fuzzer;

/** A program that damages compressed blocks, and BP4 and BP3 datasets, whose names start with "BP", and reads them. */
final class CodecFuzzer extends Fuzzer {
    public static void main(String[] arguments) throws IOException {
        new CodecFuzzer().fuzz(arguments);
    }

    /** BP5's metadata has a fuzzer of its own, but only ADIOS2 writes what it says about the other codecs. */
    @Override
    protected int roundsFor(Path dataset, Path file, int usual) {
        if (dataset.getFileName().toString().startsWith("BP")) {
            return 2 * usual;
        }
        return file.endsWith("data.0")
                        || (file.endsWith("md.0") && !dataset.toString().endsWith("ours.bp"))
                ? usual
                : 0;
    }

    @Override
    protected byte[] mutate(byte[] bytes) {
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            damage(bytes, offsetBelow(bytes.length - 7));
        }
        return random.nextInt(20) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }

    /** Headers come first and BP3's indices last, and both are short, so they get shares of their own. */
    private int offsetBelow(int limit) {
        return switch (random.nextInt(4)) {
            case 0 -> random.nextInt(Math.min(320, limit));
            case 1 -> limit - 1 - random.nextInt(Math.min(5000, limit));
            default -> random.nextInt(limit);
        };
    }

    @Override
    protected void afterReading(Path dataset) {
        attempt(() -> io().planRepair(dataset));
    }
}
