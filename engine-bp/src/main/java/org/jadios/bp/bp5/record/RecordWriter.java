package org.jadios.bp.bp5.record;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.PutVariable;
import org.jadios.storage.ByteBuilder;

/**
 * Encodes the variable record of one rank and step: the values that it put, and the lists of its arrays' blocks. {@link
 * RecordSchema} and {@link MetaArrayLayout} describe the record.
 */
public final class RecordWriter {
    private static final int BODY = FfsRecordFrame.BODY;

    private final FieldList fields;
    private final ByteBuilder out = new ByteBuilder();
    private final BitSet written = new BitSet();

    /** An array that a record names with its shape, and without blocks. */
    @SuppressWarnings("ArrayRecordComponent")
    public record ShapeOnly(Declaration declaration, long[] shape) {}

    public RecordWriter(FieldList fields) {
        this.fields = fields;
    }

    /** Returns the format of the last record. */
    public FfsFormat.Entry format() {
        return fields.entry();
    }

    /** Returns the record of a step, which is valid until the next call. */
    public ByteBuffer encode(List<PutVariable> variables, BlockLocations places, long streamLength) {
        return encode(variables, List.of(), places, streamLength);
    }

    /** Like the other {@code encode}, and also names arrays that this rank has not put. */
    public ByteBuffer encode(
            List<PutVariable> variables, List<ShapeOnly> shapes, BlockLocations places, long streamLength) {
        written.clear();
        for (int i = 0; i < shapes.size(); i++) {
            written.set(fields.place(shapes.get(i).declaration).bit());
        }
        PutVariable[] all = variables.toArray(new PutVariable[0]);
        for (PutVariable variable : all) {
            markWritten(variable);
        }
        FfsRecordFrame.begin(out.clear(), fields.entry().id(), fields.size());
        long[] words = written.toLongArray();
        out.setLong(BODY, words.length);
        out.setLong(BODY + 16, streamLength);
        putLongs(8, words, words.length);
        // ADIOS2 follows the pointer of a string that this step lacks, so each one leads to an empty string.
        for (int offset : fields.stringOffsets()) {
            FfsRecordFrame.point(out, offset).putByte(0);
        }
        for (PutVariable variable : all) {
            put(variable, places);
        }
        for (int i = 0; i < shapes.size(); i++) {
            ShapeOnly array = shapes.get(i);
            FieldList.Slot slot = fields.place(array.declaration);
            putShape(array.declaration, array.shape, slot.offset(), Objects.requireNonNull(slot.arrayLayout()));
        }
        FfsRecordFrame.end(out);
        return out.view();
    }

    private void markWritten(PutVariable variable) {
        written.set(fields.slot(variable).bit());
    }

    private void put(PutVariable variable, BlockLocations places) {
        FieldList.Slot slot = fields.slot(variable);
        MetaArrayLayout arrayLayout = slot.arrayLayout();
        if (arrayLayout != null) {
            putArray(variable, slot.offset(), arrayLayout, places);
        } else if (variable.declaration().type() == DataType.STRING) {
            FfsRecordFrame.point(out, slot.offset()).put(variable.value()).putByte(0);
        } else {
            out.set(BODY + slot.offset(), variable.value());
        }
    }

    private void putArray(PutVariable variable, int at, MetaArrayLayout arrayLayout, BlockLocations places) {
        Declaration declaration = variable.declaration();
        int ndim = declaration.ndim();
        int blocks = variable.blockCount();

        out.setLong(BODY + at + arrayLayout.blockCount().offset(), blocks);
        out.setLong(BODY + at + MetaArrayLayout.PRODUCT, (long) ndim * blocks);
        putShape(declaration, variable.shape(), at, arrayLayout);
        putLongs(at + arrayLayout.counts().offset(), variable.counts(), ndim * blocks);
        if (declaration.kind() == Kind.GLOBAL_ARRAY) {
            putLongs(at + arrayLayout.starts().offset(), variable.starts(), ndim * blocks);
        }
        putLongs(at + arrayLayout.locations().offset(), places.locations(variable), blocks);
        FfsStruct.Field storedSizes = arrayLayout.storedSizes();
        if (storedSizes != null) {
            putLongs(at + storedSizes.offset(), places.sizes(variable), blocks);
        }
        FfsStruct.Field minMax = arrayLayout.minMax();
        if (minMax != null) {
            // No pointer leads to the flags, so ADIOS2 does not see them.
            FfsRecordFrame.point(out, at + minMax.offset())
                    .put(places.minMax(variable), 2 * declaration.type().size() * blocks)
                    .put(places.flags(variable), blocks);
        }
    }

    private void putShape(Declaration declaration, long[] shape, int at, MetaArrayLayout arrayLayout) {
        int ndim = declaration.ndim();
        out.setLong(BODY + at + arrayLayout.dims().offset(), ndim);
        if (declaration.kind() != Kind.LOCAL_ARRAY) {
            putLongs(at + arrayLayout.shape().offset(), shape, ndim);
        }
        if (declaration.kind() == Kind.JOINED_ARRAY) {
            out.setLong(out.size() - 8 * (ndim - declaration.joinedDimension()), MetaArrayLayout.JOINED);
        }
    }

    private void putLongs(int pointer, long[] values, int count) {
        if (count > 0) {
            FfsRecordFrame.point(out, pointer).putLongs(values, count);
        }
    }
}
