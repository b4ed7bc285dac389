package org.jadios.hdf5.layout;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Attributes;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredType;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What a file in the Plain or NetCDF layout records about one step, since those layouts have no place for it among the user's
 * datasets. The entries are the rows of one dataset of bytes, the journal.
 *
 * <pre>
 * entry     = u64 length, u64 nonce, u64 version, i64 previous, list of attribute, list of variable, u32 CRC32C
 * attribute = text name, text type, u8 is an array, then a list of text or the bytes of the elements
 * variable  = text name, text type, u8 has a row per step, list of attribute (those of a block table), longs extents,
 *             u64 columns, longs block table, longs chunk shape, u8 is checked, longs checksums
 * list      = u32 count, items            bytes = list of u8          text = bytes in UTF-8          longs = list of i64
 * </pre>
 *
 * @param nonce a random number, by which a reader notices that the step was written anew
 * @param previous an earlier step, or -1, such that no step in between brought a new variable or changed an attribute
 * @param attributes those that the step added or changed
 */
public record JournalEntry(long nonce, long previous, List<Attribute> attributes, List<Described> variables) {
    /** The group that holds the journal. */
    public static final String GROUP = "_jadios";

    /** The journal's name there, which ADIOS2 skips. */
    public static final String DATASET = Hdf5Names.TABLE_PREFIX + "journal";

    /** The journal's attribute that names the layout. */
    public static final String LAYOUT = "layout";

    /** The bytes of one of the journal's chunks. */
    public static final int CHUNK_BYTES = 1024;

    /** Where the nonce lies in an entry. */
    public static final int NONCE_OFFSET = Long.BYTES;

    private static final long VERSION = 1;

    /**
     * One variable of the step.
     *
     * @param rowPerStep whether its dataset has the steps as an extra first dimension
     * @param extents those of its dataset, without that dimension
     * @param table its block table, row after row
     * @param chunkShape that of its dataset, without that dimension; empty if it is contiguous or has a global value
     * @param checksums for an array as {@link Hdf5Checksums} describes them, or null; for a value its {@link StepMark#digest}
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Described(
            String name,
            DataType<?, ?> type,
            boolean rowPerStep,
            BlockInfo info,
            long[] extents,
            long columns,
            long[] table,
            long[] chunkShape,
            long @Nullable [] checksums) {
        /** Returns the variable's name, type and kind. */
        public VariableSpec<?> spec() {
            return VariableSpec.of(name, type, info.kind());
        }

        /** Like {@link #spec()}, but for an array of strings it says how its dataset stores them. */
        public VariableSpec<?> spec(StoredType stored, @Nullable String unreadable) {
            return type == DataType.STRING && !info.kind().isValue()
                    ? VariableSpec.encoded(name, info.kind(), stored, unreadable)
                    : new VariableSpec<>(name, type, info.kind(), type.size(), unreadable);
        }

        /** Decodes its block table. */
        public BlockTable blocks() {
            return info.blocks(spec(), columns, ElementArray.littleEndian(ElementArray.encode(DataType.INT64, table)));
        }

        /** Returns what stays fixed about it. */
        public Declaration declaration() {
            int ndim = (int) (columns - BlockInfo.columns(spec(), 0)) / 2;
            return new Declaration(name, type, info.kind(), ndim, info.joinedDimension(), info.compressed());
        }
    }

    /** Returns the stored form. */
    public byte[] encode() {
        ByteBuilder bytes =
                new ByteBuilder().putLong(0).putLong(nonce).putLong(VERSION).putLong(previous);
        putAttributes(bytes, attributes);
        bytes.putInt(variables.size());
        for (Described variable : variables) {
            putText(bytes, variable.name);
            putText(bytes, variable.type.name());
            putAttributes(bytes.putByte(variable.rowPerStep ? 1 : 0), variable.info.toAttributes());
            putLongs(bytes, variable.extents);
            putLongs(bytes.putLong(variable.columns), variable.table);
            putLongs(bytes, variable.chunkShape);
            putLongs(
                    bytes.putByte(variable.checksums == null ? 0 : 1),
                    variable.checksums == null ? new long[0] : variable.checksums);
        }
        bytes.setLong(0, (long) bytes.size() + Integer.BYTES);
        return bytes.putInt(Hdf5Checksums.crc(bytes.view())).toArray();
    }

    private static void putAttributes(ByteBuilder bytes, List<Attribute> attributes) {
        bytes.putInt(attributes.size());
        for (Attribute attribute : attributes) {
            putText(bytes, attribute.name());
            putText(bytes, attribute.type().name());
            bytes.putByte(attribute.isArray() ? 1 : 0);
            if (attribute.type() == DataType.STRING) {
                bytes.putInt(attribute.length());
                for (byte[] text : attribute.array(DataType.STRING_BYTES)) {
                    bytes.putInt(text.length).put(text);
                }
            } else {
                byte[] elements = ElementArray.encode(attribute.type(), attribute.array(attribute.type()));
                bytes.putInt(elements.length).put(elements);
            }
        }
    }

    private static void putText(ByteBuilder bytes, String text) {
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        bytes.putInt(encoded.length).put(encoded);
    }

    private static void putLongs(ByteBuilder bytes, long[] numbers) {
        bytes.putInt(numbers.length).putLongs(numbers, numbers.length);
    }

    /** Decodes the given step's row of the journal. */
    public static JournalEntry decode(ByteBuffer row, long step) {
        long length = row.limit() < Long.BYTES ? 0 : row.getLong(0);
        int end = (int) length - Integer.BYTES;
        if (length < 4 * Long.BYTES
                || length > row.limit()
                || row.getInt(end) != Hdf5Checksums.crc(row.slice(0, end))) {
            throw new DamagedException("it differs from its checksum");
        }
        long nonce = row.limit(end).position(NONCE_OFFSET).getLong();
        long version = row.getLong();
        if (version != VERSION) {
            throw new UnsupportedException(
                    "it has layout version %s, and this release reads %s".formatted(version, VERSION));
        }
        long previous = row.getLong();
        if (previous < -1 || previous >= step) {
            throw new DamagedException("it cannot refer to step " + previous);
        }
        return new JournalEntry(
                nonce, previous, getList(row, () -> getAttribute(row)), getList(row, () -> getVariable(row)));
    }

    private static Described getVariable(ByteBuffer bytes) {
        String name = getText(bytes);
        DataType<?, ?> type = getType(bytes);
        boolean rowPerStep = bytes.get() != 0;
        Map<String, Attribute> ofTable = new HashMap<>();
        getList(bytes, () -> getAttribute(bytes)).forEach(attribute -> ofTable.put(attribute.name(), attribute));
        BlockInfo info = Objects.requireNonNull(BlockInfo.of(ofTable), "a variable has no kind");
        long[] extents = getLongs(bytes);
        long columns = bytes.getLong();
        long[] table = getLongs(bytes);
        long[] chunkShape = getLongs(bytes);
        boolean checked = bytes.get() != 0;
        long[] checksums = getLongs(bytes);
        return new Described(
                name, type, rowPerStep, info, extents, columns, table, chunkShape, checked ? checksums : null);
    }

    private static Attribute getAttribute(ByteBuffer bytes) {
        String name = getText(bytes);
        DataType<?, ?> type = getType(bytes);
        boolean array = bytes.get() != 0;
        return type == DataType.STRING
                ? Attributes.ofStrings(
                        name, array, getList(bytes, () -> ElementArray.decode(DataType.INT8, getItems(bytes, 1))))
                : Attributes.ofBytes(name, type, array, getItems(bytes, 1));
    }

    private static DataType<?, ?> getType(ByteBuffer bytes) {
        String name = getText(bytes);
        return DataType.all().stream()
                .filter(type -> type.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new UnsupportedException("it has the unknown type " + name));
    }

    private static <T> List<T> getList(ByteBuffer bytes, Supplier<T> getItem) {
        List<T> items = new ArrayList<>();
        for (int left = bytes.getInt(); left > 0; left--) {
            items.add(getItem.get());
        }
        return items;
    }

    private static String getText(ByteBuffer bytes) {
        return StandardCharsets.UTF_8.decode(getItems(bytes, 1)).toString();
    }

    private static long[] getLongs(ByteBuffer bytes) {
        return ElementArray.decode(DataType.INT64, getItems(bytes, Long.BYTES));
    }

    private static ByteBuffer getItems(ByteBuffer bytes, int itemBytes) {
        int length = Math.multiplyExact(bytes.getInt(), itemBytes);
        ByteBuffer items = bytes.slice(bytes.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.position(bytes.position() + length);
        return items;
    }
}
