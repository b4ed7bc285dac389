package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes one step's metadata in {@code md.0}: a variable record from each writer, and any attribute
 * records.
 *
 * <pre>
 * u64 size of the rest, u64 size of each writer's variable record, u64 size of as many attribute records (0 for none),
 * the variable records, the attribute records, and from jadios a {@link ChecksumTrailer}
 * </pre>
 *
 * @param trailer null in a step of ADIOS2's
 */
public record StepMetadata(
        List<MetadataBytes> variables,
        List<MetadataBytes> attributes,
        @Nullable ChecksumTrailer trailer) {
    /** Returns the size of the metadata that jadios writes for these records, with its trailer. */
    public static long sizeOf(List<ByteBuffer> variables, ByteBuffer attributes) {
        long size = 8L + attributes.remaining() + ChecksumTrailer.SIZE;
        for (ByteBuffer record : variables) {
            size += 16L + record.remaining();
        }
        return size;
    }

    /** Appends a step's metadata up to its trailer. The attributes of all writers go into the first one's record. */
    public static void append(ByteBuilder out, List<ByteBuffer> variables, ByteBuffer attributes) {
        out.putLong(sizeOf(variables, attributes) - 8);
        for (ByteBuffer record : variables) {
            out.putLong(record.remaining());
        }
        out.putLong(attributes.remaining()).zeros(8L * (variables.size() - 1));
        for (ByteBuffer record : variables) {
            out.put(record);
        }
        out.put(attributes);
    }

    /** Splits a step's metadata into its records. */
    public static StepMetadata decode(MetadataBytes block, int writers) {
        List<MetadataBytes> variables = new ArrayList<>();
        List<MetadataBytes> attributes = new ArrayList<>();
        long at = block.check(8, writers, 16) + 16L * writers;
        for (int i = 0; i < 2 * writers; i++) {
            long size = block.unsigned(8 + 8L * i, 8);
            if (i < writers || size != 0) {
                MetadataBytes record = block.slice(at, size, block.buffer().order());
                record.check(0, FfsRecordFrame.FLAT_BODY, 1);
                (i < writers ? variables : attributes).add(record);
                at += size;
            }
        }
        return new StepMetadata(variables, attributes, ChecksumTrailer.find(block.buffer(), at));
    }
}
