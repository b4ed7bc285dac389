package org.jadios.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.jadios.transport.Message;
import org.junit.jupiter.api.Test;

/** Messages survive being split into frames, wherever the splits fall. */
class MessageFramingTest {
    private static final int SOURCE = 5;

    private static List<ByteBuffer> frames(Message message, int firstCapacity, int laterCapacity) {
        List<ByteBuffer> frames = new ArrayList<>(List.of(frame(firstCapacity)));
        new MessageFraming.Writer(frames.get(0), full -> {
                    frames.add(frame(laterCapacity));
                    return frames.get(frames.size() - 1);
                })
                .write(message);
        return frames;
    }

    private static ByteBuffer frame(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void assertSurvives(Message message, int firstCapacity, int laterCapacity) {
        List<ByteBuffer> frames = frames(message, firstCapacity, laterCapacity);
        frames.forEach(ByteBuffer::clear);
        MessageFraming.Reader reader = new MessageFraming.Reader(SOURCE, frames.get(0));
        for (ByteBuffer frame : frames.subList(0, frames.size() - 1)) {
            assertThat(reader.read(frame)).isNull();
        }
        Message read = reader.read(frames.get(frames.size() - 1));
        assertThat(read.carrying(null)).isEqualTo(message.carrying(null));
        assertThat(new Object[] {read.payload()}).isEqualTo(new Object[] {message.payload()});
    }

    @Test
    void encodesTheDocumentedLayout() {
        Message message = new Message(Message.Kind.DATA, 0x0102, SOURCE, -1, 7, "a", new short[] {0x0304});
        ByteBuffer frame = frames(message, 64, 64).get(0).flip();
        byte[] encoded = new byte[frame.remaining()];
        frame.get(encoded);
        assertThat(HexFormat.of().formatHex(encoded))
                .isEqualTo("00" + "0201000000000000" + "ffffffff" + "0700000000000000" + "08" + "02000000" + "06"
                        + "01000000" + "6100" + "01" + "01000000" + "0403");
    }

    @Test
    void everyKindOfPayloadSurvivesEverySplit() {
        Object[] payload = {
            new byte[] {1, -2, 3},
            new short[] {-4, 5},
            new int[] {6, Integer.MIN_VALUE},
            new long[] {Long.MAX_VALUE, -7},
            new float[] {Float.NaN, -0f},
            new double[] {Math.PI, Double.NEGATIVE_INFINITY},
            "Temp\u00e9rature with an unpaired surrogate \ud800",
            new String[] {"", "two"},
            null,
            new Object[] {new Object[0], new long[0]}
        };
        for (Message.Kind kind : Message.Kind.values()) {
            Message message = new Message(kind, Long.MIN_VALUE, SOURCE, 3, -9, "gather of double", payload);
            for (int first = 21; first < 64; first++) {
                for (int later = 8; later < 24; later++) {
                    assertSurvives(message, first, later);
                }
            }
        }
    }

    @Test
    void aLargeArrayTakesNoMoreFramesThanItsBytesNeed() {
        long[] values = new Random(1)
                .longs(3 * MessageFraming.LATER_CAPACITY / Long.BYTES)
                .toArray();
        Message message = new Message(Message.Kind.DATA, 1, SOURCE, 0, 0, "int64_t", values);
        assertThat(frames(message, MessageFraming.FIRST_CAPACITY, MessageFraming.LATER_CAPACITY))
                .hasSize(4);
        assertSurvives(message, MessageFraming.FIRST_CAPACITY, MessageFraming.LATER_CAPACITY);
    }
}
