package org.jadios.bp.bp5.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.storage.ByteBuilder;
import org.junit.jupiter.api.Test;

/** Known answers: lookup3's published one, and bytes that ADIOS2 2.12.1 writes. */
class KnownBytesTest {
    private static final List<FfsStruct.Field> FIXED = List.of(
            new FfsStruct.Field("BitFieldCount", "integer", 8, 0),
            new FfsStruct.Field("BitField", "integer[BitFieldCount]", 8, 8),
            new FfsStruct.Field("DataBlockSize", "integer", 8, 16));

    @Test
    void hashesAsLookup3Does() {
        assertThat(FormatId.of("Four score and seven years ago".getBytes(StandardCharsets.US_ASCII))
                        .hash())
                .isEqualTo(0x17770551_ce7226e6L);
    }

    @Test
    void formatsHaveTheIdsThatAdios2GivesThem() {
        assertThat(FfsFormat.of(new FfsStruct("MetaData", 24, 8, FIXED), List.of())
                        .entry()
                        .id())
                .hasToString("0200002eb807f4459b36b2af");
        assertThat(AttributeRecord.format().id()).hasToString("0200008d72b6d67f54032261");

        List<FfsStruct.Field> fields = new ArrayList<>(FIXED);
        fields.add(new FfsStruct.Field("BPg_n", "integer", 4, 24));
        fields.add(new FfsStruct.Field("BPG_8_10_t", "MetaArrayMM8", 64, 64));
        assertThat(FfsFormat.of(new FfsStruct("MetaData", 128, 8, fields), List.of(MetaArrayLayout.structure(false, 8)))
                        .entry()
                        .id())
                .hasToString("0200009adb324c9572854f6f");
    }

    @Test
    void aDescriptionOfOver64KiBKeepsItsFields() {
        List<FfsStruct.Field> fields = IntStream.range(0, 4000)
                .mapToObj(i -> new FfsStruct.Field("BPg_väriable " + i, "float", 8, 8 * i))
                .toList();
        FfsFormat written = FfsFormat.of(
                new FfsStruct("MetaData", 32_000, 8, fields), List.of(Bp5Types.complex(DataType.COMPLEX64)));
        ByteBuffer stored = ByteBuffer.wrap(written.encode());

        assertThat(FfsFormat.lengthAt(stored, 0)).isEqualTo(stored.limit()).isGreaterThan(1 << 16);
        assertThat(FfsFormat.decode(new MetadataBytes(stored, "mmd.0", 0))).isEqualTo(written);
    }

    @Test
    void theFormatsOfAdios2Release28AreRefusedByName() {
        ByteBuffer stored = ByteBuffer.wrap(
                FfsFormat.of(new FfsStruct("MetaData", 24, 8, FIXED), List.of()).encode());
        assertThatThrownBy(() -> FfsFormat.decode(new MetadataBytes(stored.put(3, (byte) 1), "mmd.0", 0)))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("ADIOS2 2.8");
    }

    @Test
    void offsetsFindTheirSegment() {
        ByteBuilder record = new ByteBuilder().putByte('s').putLong(StepRecord.lengthFor(1, 2));
        record.putLongs(new long[] {0, 0, 2, 4096, 672, 8192, 48, 12288}, 8);
        StepRecord step = new StepRecord(record.view(), 1);

        assertThat(step.isWellFormed()).isTrue();
        assertThat(LongStream.of(16, 672, 736).map(offset -> step.position(0, offset)))
                .containsExactly(4112L, 8192L, 12304L);
    }
}
