package org.jadios.bp.bp5.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;
import org.jspecify.annotations.Nullable;

/**
 * Builds the {@link FfsFormat} of one writer's variable records, with a field for each variable that it has put so far.
 * No field ever moves or is removed, because ADIOS2 remembers where a writer had a variable and reads there even in
 * steps that lack it.
 */
public final class FieldList {
    private static final List<FfsStruct.Field> FIXED = List.of(
            new FfsStruct.Field("BitFieldCount", "integer", 8, 0),
            new FfsStruct.Field("BitField", "integer[BitFieldCount]", 8, 8),
            new FfsStruct.Field("DataBlockSize", "integer", 8, 16));

    private final List<FfsStruct.Field> fields = new ArrayList<>();
    private final Map<String, Integer> indexOfName = new HashMap<>();
    private final Map<String, FfsStruct> parts = new TreeMap<>(Comparator.reverseOrder());
    private final Map<Integer, FfsStruct> arrayStructures = new HashMap<>();
    private final List<Integer> stringOffsets = new ArrayList<>();
    private final Set<String> withoutMinMax;
    private @Nullable Slot[] slots = {};
    private int end;
    private int alignment = 8;
    private FfsFormat.@Nullable Entry entry;

    /** A variable's place in the record, and for an array which of the optional fields its structure has. */
    static final class Slot {
        final int bit;
        final int offset;
        final boolean isArray;
        final boolean hasSizes;
        final boolean hasMinMax;

        private Slot(int bit, int offset, Declaration variable, boolean hasMinMax) {
            this.bit = bit;
            this.offset = offset;
            this.hasMinMax = hasMinMax;
            isArray = !variable.kind().isValue();
            hasSizes = variable.compressed();
        }
    }

    /**
     * Starts a list, or continues that of an earlier run's writer of the same rank.
     *
     * @param withoutMinMax the arrays that the dataset has without min/max, and that ADIOS2 needs to stay so
     */
    public FieldList(@Nullable FfsFormat earlier, Set<String> withoutMinMax) {
        this.withoutMinMax = withoutMinMax;
        for (FfsStruct.Field field : earlier == null ? FIXED : earlier.top().fields()) {
            add(field);
        }
        if (earlier != null) {
            for (FfsStruct part : earlier.parts()) {
                parts.put(part.name(), part);
            }
        }
    }

    private void add(FfsStruct.Field field) {
        indexOfName.put(field.name(), fields.size());
        fields.add(field);
        end = Math.max(end, Math.addExact(field.offset(), field.size()));
        alignment = Math.max(alignment, alignmentOf(field.type(), field.size()));
        if (field.type().equals("string")) {
            if (field.offset() % Long.BYTES != 0) {
                throw misaligned(field);
            }
            stringOffsets.add(field.offset());
        }
        entry = null;
    }

    private static int alignmentOf(String type, int size) {
        return type.equals("float") ? size : Math.min(size, 8);
    }

    /** Returns a variable's place, giving it one if it has none. */
    Slot slot(PutVariable variable) {
        int id = variable.id();
        if (id >= slots.length) {
            slots = Arrays.copyOf(slots, 2 * id + 1);
        }
        Slot slot = slots[id];
        if (slot == null) {
            slot = place(variable.declaration());
            slots[id] = slot;
        }
        return slot;
    }

    /** Like {@link #slot}, by name. */
    Slot place(Declaration variable) {
        DataType<?, ?> element = variable.type();
        String name = FieldNames.of(variable);
        boolean hasMinMax = !variable.kind().isValue() && hasMinMax(variable, name);
        FfsStruct part = null;
        if (!variable.kind().isValue()) {
            part = arrayStructure(variable.compressed(), hasMinMax ? element.size() : 0);
        } else if (element.isComplex()) {
            part = Bp5Types.complex(element);
        }
        String type = part != null ? part.name() : Bp5Types.base(element);
        int size = part != null ? part.size() : element == DataType.STRING ? 8 : element.size();
        if (!indexOfName.containsKey(name)) {
            add(new FfsStruct.Field(
                    name, type, size, Math.toIntExact(ReservableSpace.align(end, alignmentOf(type, size)))));
        }
        int index = Objects.requireNonNull(indexOfName.get(name));
        FfsStruct.Field field = fields.get(index);
        if (!field.type().equals(type) || field.size() != size) {
            throw new UsageException("'%s' cannot be %s, because an earlier run stored it as %s of %s bytes"
                    .formatted(variable.name(), variable.describe(), field.type(), field.size()));
        }
        if (part != null) {
            parts.put(type, part);
        }
        if (field.offset() % Long.BYTES != 0 && !variable.kind().isValue()) {
            throw misaligned(field);
        }
        return new Slot(index - FIXED.size(), field.offset(), variable, hasMinMax);
    }

    private static UnsupportedException misaligned(FfsStruct.Field field) {
        return new UnsupportedException("an earlier run stored the field '%s' at offset %s, which is no multiple of 8"
                .formatted(field.name(), field.offset()));
    }

    /** Where ADIOS2 has appended without min/max, writers differ in whether an array has it, and each keeps the field that it has. */
    private boolean hasMinMax(Declaration array, String fieldName) {
        Integer index = indexOfName.get(fieldName);
        return array.type().size() > 0
                && (index != null
                        ? !fields.get(index).type().equals(MetaArrayLayout.name(array.compressed(), 0))
                        : !withoutMinMax.contains(array.name()));
    }

    private FfsStruct arrayStructure(boolean compressed, int minMaxSize) {
        int key = 2 * minMaxSize + (compressed ? 1 : 0);
        FfsStruct structure = arrayStructures.get(key);
        if (structure == null) {
            structure = MetaArrayLayout.structure(compressed, minMaxSize);
            arrayStructures.put(key, structure);
        }
        return structure;
    }

    /** Returns the size of a record's instance. ADIOS2's development version needs it rounded up. */
    int size() {
        return Math.toIntExact(ReservableSpace.align(end, alignment));
    }

    /** Returns the offsets of the fields that point to strings. */
    List<Integer> stringOffsets() {
        return stringOffsets;
    }

    /** Returns the format as it stands: the same object for as long as no field is added. */
    FfsFormat.Entry entry() {
        if (entry == null) {
            entry = FfsFormat.of(new FfsStruct(RecordSchema.NAME, size(), alignment, fields), parts.values())
                    .entry();
        }
        return entry;
    }
}
