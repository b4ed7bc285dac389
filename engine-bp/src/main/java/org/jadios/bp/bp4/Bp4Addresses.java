package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;

/**
 * Where a variable's blocks are, in the form that the core keeps and sends between ranks. Each block has four numbers:
 * its file, its position, that of its record, and the place of its operator in the detail, or 0. The detail is four bytes about the writer
 * and then the operators, each a name and metadata behind their lengths.
 */
record Bp4Addresses(StoredVariable.Units units) {
    private static final int PER_BLOCK = 4;
    private static final int BIG_ENDIAN = 0;
    private static final int MINOR_VERSION = 1;
    private static final int COLUMN_MAJOR = 2;
    private static final int LANDMARK = 3;
    private static final List<ProducerInfo.Landmark> LANDMARKS = List.of(ProducerInfo.Landmark.values());

    /** Collects the blocks in order. */
    static final class Builder {
        private final long[] numbers;
        private final ByteBuilder detail = new ByteBuilder();
        private int next;
        private boolean compressed;

        Builder(ProducerInfo origin, boolean columnMajor, int blocks) {
            numbers = new long[PER_BLOCK * blocks];
            detail.putByte(origin.order() == ByteOrder.BIG_ENDIAN ? 1 : 0).putByte(origin.minorVersion());
            detail.putByte(columnMajor ? 1 : 0).putByte(LANDMARKS.indexOf(origin.landmark()));
        }

        void add(Characteristics set) {
            numbers[next] = set.file;
            numbers[next + 1] = set.position;
            numbers[next + 2] = set.recordPosition;
            if (set.operator != null && set.operatorMetadata != null) {
                compressed = true;
                numbers[next + 3] = detail.size();
                byte[] name = set.operator.getBytes(StandardCharsets.UTF_8);
                detail.putInt(name.length).putInt(set.operatorMetadata.remaining());
                detail.put(name).put(set.operatorMetadata);
            }
            next += PER_BLOCK;
        }

        StoredVariable.Units build() {
            return new StoredVariable.Units(null, compressed, false, numbers, detail.toArray());
        }
    }

    long file(int block) {
        return units.addresses()[PER_BLOCK * block];
    }

    long position(int block) {
        return units.addresses()[PER_BLOCK * block + 1];
    }

    long recordPosition(int block) {
        return units.addresses()[PER_BLOCK * block + 2];
    }

    boolean hasOperator(int block) {
        return operatorAt(block) != 0;
    }

    String operator(int block) {
        int at = operatorAt(block);
        return new String(
                units.detail(),
                at + 8,
                ElementArray.littleEndian(units.detail()).getInt(at),
                StandardCharsets.UTF_8);
    }

    ByteBuffer operatorMetadata(int block) {
        int at = operatorAt(block);
        ByteBuffer detail = ElementArray.littleEndian(units.detail());
        return detail.slice(at + 8 + detail.getInt(at), detail.getInt(at + 4)).order(order());
    }

    private int operatorAt(int block) {
        return (int) units.addresses()[PER_BLOCK * block + 3];
    }

    ByteOrder order() {
        return units.detail()[BIG_ENDIAN] == 0 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    }

    int minorVersion() {
        return units.detail()[MINOR_VERSION];
    }

    boolean columnMajor() {
        return units.detail()[COLUMN_MAJOR] != 0;
    }

    ProducerInfo.Landmark landmark() {
        return LANDMARKS.get(units.detail()[LANDMARK]);
    }
}
