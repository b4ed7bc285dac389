package org.jadios.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.codec.registry.Operators;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.StoredBytes;
import org.junit.jupiter.api.Test;

/** Payloads built field by field: forms that today's ADIOS2 does not write, and claims that must be refused. */
class OperatorsTest {
    private static final int EXTENDED = 0x05;
    private static final int ZSTD_UNSPLIT = 0x90;

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    private static byte[] chunk(int version, int flags, int elementSize, int plainSize, int subBlock, byte[] rest) {
        ByteBuilder chunk =
                new ByteBuilder().putByte(version).putByte(1).putByte(flags).putByte(elementSize);
        return chunk.putInt(plainSize)
                .putInt(subBlock)
                .putInt(16 + rest.length)
                .put(rest)
                .toArray();
    }

    private static Stored blosc(long plainSize, byte[]... chunks) {
        ByteBuilder payload = new ByteBuilder()
                .putInt(0x100)
                .putLong(plainSize)
                .put(new byte[7])
                .putInt(chunks.length);
        Arrays.stream(chunks).forEach(payload::put);
        return new Stored(payload.toArray());
    }

    private static byte[] special(int value, int elementSize, int plainSize, String content) {
        return chunk(5, EXTENDED, elementSize, plainSize, plainSize, hex("00".repeat(15) + value + "0" + content));
    }

    private static StoredBytes openOld(String name, byte[] metadata, byte[] payload, BlockDescription block) {
        ByteBuffer all = new ByteBuilder()
                .putLong(block.plainSize())
                .putLong(payload.length)
                .put(metadata)
                .view();
        return Operators.openNamed(name, all, new Stored(payload), payload.length, block);
    }

    @Test
    void readsSpecialValuesAndCopiesAcrossChunks() {
        Stored stored = blosc(
                38,
                special(1, 4, 4, ""),
                special(2, 4, 8, ""),
                special(2, 8, 8, ""),
                special(3, 3, 9, "010203"),
                special(4, 1, 5, ""),
                chunk(2, 0x03, 2, 4, 4, hex("0a0b0c0d")));
        byte[] expected = hex("00000000 0000c07f0000c07f 000000000000f87f 010203010203010203 0000000000 0a0b0c0d");
        for (int from = 0; from < 38; from++) {
            assertThat(Stored.read(stored.open(DataType.INT8, 38), from, 38 - from))
                    .isEqualTo(Arrays.copyOfRange(expected, from, 38));
        }
    }

    @Test
    void readsSubBlocksThatAreStoredOutOfOrder() {
        byte[] body = hex("22000000 1c000000 26000000  fbffffff01 00  00000000  01000000 09");
        assertThat(Stored.read(blosc(9, chunk(5, 0x10, 1, 9, 4, body)).open(DataType.INT8, 9), 0, 9))
                .isEqualTo(hex("00000000 05050505 09"));
    }

    @Test
    void readsABareBlosc1ChunkWithOverlappingMatches() {
        byte[] chunk = chunk(2, 0, 1, 14, 14, hex("14000000 09000000 22616263 e00102 0021"));
        assertThat(Stored.read(openOld("blosc", new byte[0], chunk, Stored.block(DataType.INT8, 14)), 0, 14))
                .asString(StandardCharsets.US_ASCII)
                .isEqualTo("abcabcabcabca!");
    }

    @Test
    void decodesAHugeSubBlockOnce() {
        byte[] plain = new byte[9 << 20];
        plain[plain.length - 1] = 7;
        byte[] frame = Zstd.compress(plain);
        byte[] body =
                new ByteBuilder().putInt(20).putInt(frame.length).put(frame).toArray();
        Stored stored = blosc(plain.length, chunk(2, ZSTD_UNSPLIT, 1, plain.length, plain.length, body));
        StoredBytes back = stored.open(DataType.INT8, plain.length);
        assertThat(Stored.read(back, 0, 2)).containsExactly(0, 0);
        int reads = stored.reads;
        assertThat(Stored.read(back, plain.length - 2, 2)).containsExactly(0, 7);
        assertThat(stored.reads).isEqualTo(reads);
        assertThat(back.weight()).isGreaterThanOrEqualTo(plain.length);
    }

    @Test
    void readsBzip2BatchesOnceAndChecksTheirSums() throws IOException {
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        try (OutputStream out = new BZip2CompressorOutputStream(batch)) {
            out.write(hex("010203"));
        }
        ByteBuilder payload = new ByteBuilder().putInt(0x101).putLong(6).putLong(2);
        payload.putInt(0).putInt(3).putInt(52).putInt(batch.size());
        payload.putInt(3).putInt(3).putInt(52 + batch.size()).putInt(batch.size());
        Stored stored = new Stored(
                payload.put(batch.toByteArray()).put(batch.toByteArray()).toArray());
        StoredBytes back = stored.open(DataType.INT8, 6);
        assertThat(back.weight()).isEqualTo(6);
        assertThat(Stored.read(back, 1, 4)).containsExactly(2, 3, 1, 2);
        int reads = stored.reads;
        assertThat(Stored.read(back, 5, 1)).containsExactly(3);
        assertThat(stored.reads).isEqualTo(reads);

        stored.bytes[52 + batch.size() + 10] ^= 1;
        assertThatThrownBy(() -> Stored.read(stored.open(DataType.INT8, 6), 0, 1))
                .isInstanceOf(DamagedException.class);
    }

    @Test
    void readsZfpWhoseParametersAreInTheIndex() {
        // Four floats 1.0 in 3 bit planes: exponent 1, then the first coefficient alone, 2^29 in negabinary 0110...
        byte[] stream = hex("01 2d 00 00 00 00 00 00");
        byte[] metadata = Arrays.copyOf(new ByteBuilder().putInt(1).putByte('3').toArray(), 4 + 2 * 256);
        byte[] plain = Stored.read(openOld("zfp", metadata, stream, Stored.block(DataType.FLOAT32, 4)), 0, 16);
        float[] values = new float[plain.length / Float.BYTES];
        ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(values);
        assertThat(values).containsExactly(1, 1, 1, 1);
    }

    @Test
    void namesWhatItCannotDecode() {
        assertThatThrownBy(() -> new Stored(hex("0b010000")).open(DataType.INT8, 1))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("operator sz3");
        assertThatThrownBy(() -> new Stored(hex("00020000")).open(DataType.INT8, 1))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("version 2 of the operator blosc");
        assertThatThrownBy(() -> openOld("mgard", new byte[0], new byte[9], Stored.block(DataType.INT8, 1)))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("operator mgard");
        Stored userDefined = blosc(4, chunk(2, 0xd0, 1, 4, 4, hex("14000000 01000000 00")));
        assertThatThrownBy(() -> Stored.read(userDefined.open(DataType.INT8, 4), 0, 4))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("compressor number 6");
        assertThatThrownBy(() -> blosc(4, chunk(2, 0x18, 1, 4, 4, hex("14000000 00000000")))
                        .open(DataType.INT8, 4))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("delta filter");
        Stored dictionary = blosc(4, chunk(5, EXTENDED, 1, 4, 4, hex("00".repeat(15) + "01 24000000 00000000")));
        assertThatThrownBy(() -> dictionary.open(DataType.INT8, 4))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("dictionary");
    }

    @Test
    void refusesSizesThatTheHeapCannotHold() {
        int most = Integer.MAX_VALUE - 100;
        Stored bomb = blosc(most, chunk(5, 0x10, 1, most, most, hex("14000000 00000000")));
        assertThatThrownBy(() -> Stored.read(bomb.open(DataType.INT8, most), 0, 8))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("-Xmx");
    }

    @Test
    void refusesAZfpStreamThatIsTooShortForItsExtents() {
        long terabyte = 1L << 40;
        ByteBuilder zfp =
                new ByteBuilder().putInt(0x107).putLong(1).putLong(terabyte).put(new byte[16]);
        assertThatThrownBy(() -> new Stored(zfp.toArray()).open(DataType.FLOAT64, terabyte))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("ends before its last zfp block");
    }

    @Test
    void refusesAPayloadOfAnotherSizeThanItsBlock() {
        assertThatThrownBy(() -> blosc(8, special(1, 4, 4, "")).open(DataType.INT8, 8))
                .isInstanceOf(DamagedException.class)
                .hasMessage("The blosc data is damaged: it holds 4 bytes, but the block has 8");
    }
}
