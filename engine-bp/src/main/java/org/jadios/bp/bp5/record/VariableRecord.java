package org.jadios.bp.bp5.record;

import java.util.BitSet;
import java.util.List;
import org.jadios.DamagedException;
import org.jadios.DataType;

/** Reads the fields of one writer's variable record in one BP5 step, with every pointer and length checked. */
final class VariableRecord {
    /** Up to this many integers, a loop is faster than a bulk copy. */
    private static final int FEW = 16;

    final int writer;
    final BitSet written;
    private final MetadataBytes body;
    private final int pointerSize;

    VariableRecord(int writer, RecordSchema schema, MetadataBytes record) {
        this.writer = writer;
        FfsFormat format = schema.description();
        if (!schema.listsVariables()) {
            throw record.damaged(
                    0, "a record of variables has the format '" + format.top().name() + "'");
        }
        body = record.slice(FfsRecordFrame.BODY, record.size() - FfsRecordFrame.BODY, format.order());
        pointerSize = format.pointerSize();
        List<FfsStruct.Field> fields = format.top().fields();
        FfsStruct.Field bits = fields.get(1);
        int bitsPerWord = 8 * Math.min(8, bits.size());
        long needed = (fields.size() - RecordSchema.FIXED_FIELDS + bitsPerWord - 1L) / bitsPerWord;
        long stored = integer(0, fields.get(0));
        long at = body.check(pointer(0, bits), stored, bits.size());
        int words = (int) Math.min(needed, stored);
        long[] packed = new long[(int) (((long) words * bitsPerWord + 63) / 64)];
        for (int word = 0; word < words; word++) {
            long bit = (long) word * bitsPerWord;
            packed[(int) (bit / 64)] |= body.unsigned(at + (long) word * bits.size(), bits.size()) << (bit % 64);
        }
        written = BitSet.valueOf(packed);
        schema.checkKnown(written);
    }

    DamagedException damaged(FfsStruct.Field field, String what) {
        return body.damaged(field.offset(), what + " in the record of rank " + writer);
    }

    /** Returns an integer field of the instance at an offset of the body. */
    long integer(long instance, FfsStruct.Field field) {
        return body.unsigned(instance + field.offset(), field.size());
    }

    /** Returns a pointer field of the instance at an offset of the body. */
    long pointer(long instance, FfsStruct.Field field) {
        return body.unsigned(instance + field.offset(), pointerSize);
    }

    /** Returns where the items begin that a field points to, after checking that the record has them. */
    int array(long instance, FfsStruct.Field field, long count, int itemSize) {
        long at = pointer(instance, field);
        if (at == 0 && count != 0) {
            throw damaged(field, "'" + field.name() + "' is missing");
        }
        return body.check(at, count, itemSize);
    }

    /** Copies the integers that a field points to. A 32-bit writer's special values -1 and -2 keep their sign. */
    void integers(long instance, FfsStruct.Field field, int count, long[] into, int first) {
        int size = field.size();
        int at = array(instance, field, count, size);
        if (size == Long.BYTES && count > FEW) {
            body.buffer()
                    .slice(at, count * size)
                    .order(body.buffer().order())
                    .asLongBuffer()
                    .get(into, first, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            long value = body.unsigned(at + (long) i * size, size);
            into[first + i] =
                    size == 4 && (int) value >= MetaArrayLayout.JOINED && (int) value < 0 ? (int) value : value;
        }
    }

    /** Returns elements at an offset of the body, in little-endian order. */
    byte[] elements(long at, long length, DataType<?, ?> type) {
        return Bp5Types.toLittleEndian(
                body.copy(at, length), type, body.buffer().order());
    }

    /** Returns a single value as a little-endian element, or a string's bytes. */
    byte[] value(RecordSchema.Member member) {
        FfsStruct.Field field = member.field();
        if (member.spec().type() != DataType.STRING) {
            return elements(field.offset(), field.size(), member.spec().type());
        }
        long at = pointer(0, field);
        return at == 0 ? new byte[0] : body.terminated(at);
    }
}
