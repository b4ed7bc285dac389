package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Renames a field in a BP5 dataset's formats, and gives each changed format the ID that its new text hashes to. */
final class FieldPatch {
    /** The rounds of Bob Jenkins' lookup3, as indices into its three words and a rotation. */
    private static final int[][] MIX = {
        {0, 2, 1, 4}, {1, 0, 2, 6}, {2, 1, 0, 8}, {0, 2, 1, 16}, {1, 0, 2, 19}, {2, 1, 0, 4}
    };

    private static final int[][] FINISH = {
        {2, 1, 14}, {0, 2, 11}, {1, 0, 25}, {2, 1, 16}, {0, 2, 4}, {1, 0, 14}, {2, 1, 24}
    };

    private FieldPatch() {}

    /** The two names must be equally long. */
    static void rename(Path dataset, String from, String to) throws IOException {
        String formats = Files.readString(dataset.resolve("mmd.0"), StandardCharsets.ISO_8859_1);
        String records = Files.readString(dataset.resolve("md.0"), StandardCharsets.ISO_8859_1);
        assertThat(formats).contains(from);
        byte[] bytes = formats.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
        ByteBuffer big = ByteBuffer.wrap(bytes);
        for (int entry = 0; entry < bytes.length; entry += 28 + Integer.reverseBytes(big.getInt(entry + 8))) {
            int length = 4 * (big.getInt(entry + 16) & 0xffffff);
            int[] hash = lookup3(Arrays.copyOfRange(bytes, entry + 28, entry + 28 + length));
            String before = new String(bytes, entry + 16, 12, StandardCharsets.ISO_8859_1);
            big.putInt(entry + 20, hash[2]).putInt(entry + 24, hash[1]);
            records = records.replace(before, new String(bytes, entry + 16, 12, StandardCharsets.ISO_8859_1));
        }
        Files.write(dataset.resolve("mmd.0"), bytes);
        Files.writeString(dataset.resolve("md.0"), records, StandardCharsets.ISO_8859_1);
    }

    static int[] lookup3(byte[] text) {
        int[] h = new int[3];
        Arrays.fill(h, 0xdeadbeef + text.length);
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(text, (text.length + 11) / 12 * 12))
                .order(ByteOrder.LITTLE_ENDIAN);
        while (in.hasRemaining()) {
            Arrays.setAll(h, i -> h[i] + in.getInt());
            for (int[] r : in.hasRemaining() ? MIX : new int[0][]) {
                h[r[0]] = (h[r[0]] - h[r[1]]) ^ Integer.rotateLeft(h[r[1]], r[3]);
                h[r[1]] += h[r[2]];
            }
        }
        for (int[] r : FINISH) {
            h[r[0]] = (h[r[0]] ^ h[r[1]]) - Integer.rotateLeft(h[r[1]], r[2]);
        }
        return h;
    }
}
