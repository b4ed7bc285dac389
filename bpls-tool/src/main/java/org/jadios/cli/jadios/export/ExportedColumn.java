package org.jadios.cli.jadios.export;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;

/** A variable that {@code jadios export} writes, or one innermost field of a struct, with the elements of its current piece. */
final class ExportedColumn {
    final Variable<?> variable;

    /** The dimensions that a field has beyond those of its struct. */
    final long[] extents;

    /** The number of elements for each of the struct's. */
    final int length;

    final ElementBuffer elements = new ElementBuffer();
    private final boolean unpacked;

    private ExportedColumn(Variable<?> variable, long[] extents, boolean unpack) {
        this.variable = variable;
        this.extents = extents;
        length = Math.toIntExact(Box.ofCount(extents).elementCount());
        unpacked = unpack && variable.type().isReal();
    }

    /** Returns the columns of a part's variable, whose real numbers are unpacked as netCDF says if that is asked for. */
    static List<ExportedColumn> of(VariablePart part, boolean unpack) {
        List<ExportedColumn> columns = new ArrayList<>();
        for (Variable<?> field : StructFields.withAll(List.of(part.variable()))) {
            if (field.fields().stream()
                    .map(Variable::name)
                    .toList()
                    .equals(List.of(field.name() + "/lengths", field.name() + "/items"))) {
                throw new UsageException(("Cannot make one table of %s: '%s' holds sequences of different lengths."
                                + " Export its fields one by one, which bpls lists")
                        .formatted(part, field.name()));
            } else if (field.equals(part.variable()) && field.fields().isEmpty()) {
                columns.add(new ExportedColumn(field, new long[0], unpack));
            } else if (field.fields().isEmpty()) {
                long[] all = VariablePart.all(part.in(), field, part.step())
                        .get(0)
                        .box()
                        .count();
                columns.add(new ExportedColumn(
                        field, Arrays.copyOfRange(all, part.box().ndim(), all.length), unpack));
            }
        }
        return columns;
    }

    /** Returns the type of the elements as they are written. */
    DataType<?, ?> type() {
        return unpacked ? DataType.FLOAT64 : variable.type();
    }

    /** Reads this column of a piece of the exported variable. */
    void read(VariablePart piece) {
        int ndim = piece.box().ndim();
        long[] count = Arrays.copyOf(piece.box().count(), ndim + extents.length);
        System.arraycopy(extents, 0, count, ndim, extents.length);
        VariablePart own = new VariablePart(
                piece.in(),
                variable,
                piece.step(),
                piece.block(),
                Box.of(Arrays.copyOf(piece.box().start(), count.length), count));
        if (unpacked) {
            elements.readUnpacked(own);
        } else {
            elements.read(own);
        }
    }
}
